-- Joins
SELECT a.id, b.id AS other FROM a JOIN b USING (k);
SELECT a.id, b.id AS other FROM a FULL JOIN b ON a.k = b.k AND a.g < b.g;
SELECT a.id, b.id AS other FROM a FULL JOIN b ON a.k > b.k + 15;
SELECT a.id, b.id AS other FROM a RIGHT JOIN b ON a.k BETWEEN b.k + 12 AND b.k + 13;
SELECT count(*) AS n FROM a, b;
SELECT a.id, b.w FROM a ASOF LEFT JOIN b ON a.g = b.g AND a.id >= b.id;
SELECT a.id, b.w FROM a ASOF JOIN b ON a.id - 5 < b.id;
SELECT a.id FROM a ASOF ANTI JOIN b ON a.k = b.k AND a.id >= b.id;
-- Subqueries
SELECT id FROM a WHERE k NOT IN (SELECT k FROM b);
SELECT id FROM a WHERE k NOT IN (SELECT k FROM b WHERE k > 3);
SELECT id, k IN (SELECT k FROM b) AS some, k IN (SELECT k FROM b WHERE w * w < 0) AS none FROM a;
SELECT id, (k, g) IN (SELECT k, g FROM b) AS pair, k > ALL (SELECT k FROM b WHERE b.g = a.g) AS top FROM a;
SELECT id, (SELECT w FROM b WHERE b.id = a.k) AS w, (SELECT max(w) FROM b) AS most FROM a;
SELECT id, (SELECT w FROM b WHERE id = 77) AS w FROM a;
SELECT id, (SELECT count(*) FROM b WHERE list_contains(a.l, b.k)) AS n FROM a;
SELECT a.id, t.w FROM a, LATERAL (SELECT w FROM b WHERE b.k = a.k ORDER BY id LIMIT 2) t;
WITH c AS (SELECT k, sum(v) AS total FROM a GROUP BY k) SELECT p.k, q.total FROM c p JOIN c q ON p.k = q.k + 1 WHERE p.total > (SELECT avg(total) FROM c);
-- Aggregates
SELECT count(*) AS n, sum(id) AS total, avg(v) AS mean, min(s) AS least, bool_or(k > 9) AS high FROM a;
SELECT id FROM a WHERE v = (SELECT avg(v) FROM a other WHERE other.v = a.v);
SELECT g, avg(k) AS i, avg(v::DECIMAL(38, 20)) AS d, avg(k / 2) AS f, avg(day)::VARCHAR AS t, avg(DISTINCT k) AS u FROM a GROUP BY g;
SELECT g, count(DISTINCT k) AS ks, count(DISTINCT s) FILTER (WHERE id > 99) AS ss, count(DISTINCT g) AS gs, sum(v) AS total, count(*) AS n FROM a GROUP BY g;
SELECT count(DISTINCT (k, g)) AS pairs, count(DISTINCT 1) AS one, median(DISTINCT k) AS middle FROM a;
SELECT k, median(v) AS middle, string_agg(s, '|' ORDER BY id DESC) AS text, list(DISTINCT g ORDER BY g) AS gs, histogram(g) AS h, max(id, 2) AS top FROM a GROUP BY k;
SELECT g, stddev(v) AS s, regr_slope(id, k) AS r, kurtosis(k) AS u, approx_count_distinct(s) AS c, arg_max(s, id) AS m, var_pop(k) FILTER (WHERE id < 0) AS none FROM a GROUP BY g;
SELECT k, g, grouping(g, k) AS level, count(*) AS n, avg(v) AS mean, sum(k) AS keys FROM a GROUP BY CUBE (k, g);
SELECT k, g, grouping(k) AS level, median(id) AS middle, count(DISTINCT s) AS n FROM a GROUP BY GROUPING SETS ((k), (k), (g), ());
SELECT DISTINCT k, s FROM a;
SELECT DISTINCT ON (k) k, id FROM a ORDER BY k, v DESC, id;
FROM (PIVOT a ON g IN (0, 1, 2) USING sum(v) GROUP BY k);
FROM (UNPIVOT (SELECT id, k::BIGINT AS k, g FROM a) ON k, g);
-- Windows
SELECT id, sum(v) OVER (PARTITION BY k ORDER BY id ROWS 2 PRECEDING) AS moving, lag(s IGNORE NULLS) OVER (PARTITION BY g + 1 ORDER BY id) AS before, count(*) OVER () AS n FROM a;
SELECT k, id FROM a QUALIFY row_number() OVER (PARTITION BY k ORDER BY id DESC) = 1;
SELECT g, sum(v) / sum(sum(v)) OVER () AS share FROM a GROUP BY g;
-- Set operations
SELECT k FROM a UNION SELECT k FROM b;
SELECT k, count(*) AS n FROM (SELECT k FROM a UNION ALL SELECT 3 UNION ALL SELECT count(*) FROM b UNION ALL SELECT k FROM b) GROUP BY k;
SELECT k, g FROM a INTERSECT SELECT k, g FROM b;
SELECT k FROM a INTERSECT ALL SELECT k FROM b;
SELECT k FROM a EXCEPT SELECT k FROM b;
SELECT k, k AS again FROM a EXCEPT ALL SELECT k, k FROM b;
SELECT id, s FROM a UNION ALL BY NAME SELECT w, id FROM b;
-- Lists
SELECT id, unnest(l) AS x, unnest([s, s]) AS y FROM a;
SELECT id, x, n FROM a, unnest(l) WITH ORDINALITY t(x, n);
SELECT id, r FROM a, range(g) t(r);
SELECT id, list_transform(l, lambda k: k + g + list_sum(list_filter(l, lambda y: y < k))) AS m FROM a;
SELECT id, unnest({'p': k, 'q': l}), unnest([l, l], recursive := true) AS x FROM a;
SELECT id, x FROM a, LATERAL (VALUES (k), (g)) t(x);
-- Order
SELECT s, k, id FROM a ORDER BY s DESC NULLS FIRST, k, id;
SELECT k, sum(v) AS total FROM a GROUP BY k ORDER BY total, k;
SELECT id FROM a ORDER BY v, id LIMIT 5 OFFSET 17;
SELECT id FROM a ORDER BY id OFFSET 230;
SELECT count(*) AS n FROM (FROM a LIMIT 100 OFFSET 200);
SELECT list(id) AS ids FROM (FROM a ORDER BY v, id);
-- Names and constants
SELECT id, hex(s || chr(0) || 'é') AS x, len(['a' || chr(0)][1]) AS n FROM a WHERE s <> 'c' || chr(0);
SELECT id AS "a ""b"" #1", id AS "__input_0", 'it''s "x#2"' AS "row", NULL AS nothing, -(-id) - -1 AS n FROM a WHERE k IN (1, 2, 3, 5, 8, 13, -1, -2, NULL);
SELECT id, x FROM a JOIN (VALUES (1, 'one'), (2, NULL)) v(k, x) USING (k) JOIN range(100) r(id) USING (id);
