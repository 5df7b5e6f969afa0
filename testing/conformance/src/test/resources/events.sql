-- Struct fields
SELECT device.os, count(*) AS n FROM events GROUP BY ALL;
SELECT device.geo.country, device."App Version", count(DISTINCT user_id) AS n FROM events WHERE device.os <> 'web' GROUP BY ALL;
SELECT e.id, u.plan FROM events e JOIN users u ON e.device.geo.country = u.address.country AND e.user_id = u.id;
SELECT id, device.geo FROM events ORDER BY device.geo.country, id LIMIT 7;
SELECT id, rank() OVER (PARTITION BY device.os ORDER BY device.geo.zip, id) AS n FROM events;
SELECT DISTINCT device.* FROM events;
SELECT DISTINCT ON (device.os) device.os, id FROM events ORDER BY device.os, happened DESC;
SELECT id FROM events e WHERE EXISTS (FROM users u WHERE u.address.country = e.device.geo.country AND u.id > e.user_id + 20);
SELECT id FROM events WHERE device.geo.country NOT IN (SELECT address.country FROM users WHERE id = 1);
SELECT device.os, device.geo.country, sum(amount) AS total FROM events GROUP BY ROLLUP (device.os, device.geo.country);
SELECT item.sku, sum(item.quantity) AS n FROM (SELECT unnest(items) AS item FROM events) GROUP BY ALL;
SELECT item.sku, count(*) AS n FROM events, unnest(items) t(item) GROUP BY ALL;
SELECT items[1].sku AS sku, tags['source'] AS source, count(*) AS n FROM events GROUP BY ALL;
SELECT payload ->> '$.page' AS page, count(*) AS n FROM events GROUP BY ALL;
SELECT key, count(*) AS n FROM events, json_each(payload) GROUP BY ALL;
SELECT id, list_transform(items, lambda item: item.sku || device.os) AS skus FROM events;
SELECT device, count(*) AS n FROM events GROUP BY device;
SELECT a.id, b.id AS other FROM events a JOIN events b ON a.device.geo = b.device.geo AND a.id < b.id AND a.user_id = b.user_id;
SELECT pair[1] AS user_id, count(*) AS n FROM (SELECT (user_id, kind) AS pair FROM events) GROUP BY ALL;
-- Set operations and LIMIT
SELECT count(*) AS n FROM (SELECT id FROM events UNION ALL SELECT id FROM users LIMIT 330);
SELECT count(*) AS n FROM (SELECT id FROM events UNION ALL SELECT id FROM users LIMIT 100 OFFSET 300);
SELECT count(*) AS n FROM (SELECT id FROM events UNION ALL SELECT id FROM users OFFSET 5);
SELECT count(*) AS n FROM ((SELECT id FROM events LIMIT 150) UNION ALL (SELECT id FROM users LIMIT 30) UNION ALL SELECT id FROM events);
(SELECT id FROM events ORDER BY amount, id LIMIT 3) UNION ALL (SELECT id FROM users ORDER BY id DESC LIMIT 2);
SELECT id FROM events UNION ALL SELECT id FROM users ORDER BY id DESC LIMIT 5;
SELECT count(*) AS n FROM (SELECT user_id FROM events UNION SELECT id FROM users LIMIT 7);
SELECT count(*) AS n FROM (SELECT id FROM events EXCEPT SELECT id FROM users LIMIT 7);
SELECT count(*) AS n FROM (SELECT id, kind FROM events UNION ALL BY NAME SELECT plan, id FROM users LIMIT 320);
WITH ids AS MATERIALIZED (SELECT id FROM events) SELECT count(*) AS n FROM ((FROM ids LIMIT 2) UNION ALL FROM ids);
SELECT id, NULL AS plan, [] AS tags FROM events UNION ALL SELECT NULL, plan, NULL FROM users;
SELECT id FROM events ORDER BY id LIMIT NULL OFFSET 2;
-- Lateral VALUES
SELECT id, x FROM events, LATERAL (VALUES (amount * 2), (amount * 3)) v(x);
SELECT name, sum(x) AS total FROM events, LATERAL (VALUES ('net', amount), ('gross', amount * 1.2), ('none', NULL)) v(name, x) GROUP BY name ORDER BY name;
SELECT id, v.* FROM events CROSS JOIN LATERAL (VALUES (happened::DATE + 1, device.geo, [id]), ('2020-01-01', NULL, [])) v;
SELECT id, x FROM events LEFT JOIN LATERAL (VALUES (user_id + 1), (user_id - 1)) v(x) ON x > 20;
SELECT id, (SELECT max(x) FROM (VALUES (id + 1), (user_id * 9)) v(x)) FROM events;
SELECT id FROM events WHERE id IN (VALUES (user_id), (user_id + 37));
SELECT id, y, y FROM events, LATERAL (VALUES (id + 1)) v(x), LATERAL (VALUES (x * 2), (x * 3)) w(y)  WHERE id < user_id * 3;
-- Grouping sets over equal columns
SELECT a, b, grouping(a) AS ga, grouping(b) AS gb, sum(amount) AS total FROM (SELECT kind AS a, kind AS b, amount FROM events) GROUP BY ROLLUP (a, b);
SELECT a, b, median(id) AS middle, count(a) AS n FROM (SELECT kind AS a, kind::VARCHAR AS b, id FROM events) GROUP BY CUBE (a, b);
SELECT user_id, u.id, count(*) AS n FROM events JOIN users u ON user_id = u.id GROUP BY GROUPING SETS ((user_id), (u.id), ());
SELECT user_id, user_id + 0 AS same, count(DISTINCT kind) AS n FROM events GROUP BY CUBE (user_id, same);
SELECT device.os, d.os AS same, count(*) AS n FROM (SELECT device, device AS d FROM events) GROUP BY ROLLUP (1, 2);
-- Grouping sets in correlated subqueries
SELECT id, (SELECT count(*) FROM events WHERE user_id = u.id GROUP BY GROUPING SETS (())) AS n FROM users u;
SELECT id, (SELECT max(n) FROM (SELECT count(*) AS n FROM events WHERE user_id = u.id GROUP BY ROLLUP (kind))) AS n FROM users u;
SELECT id, t.* FROM users u, LATERAL (SELECT kind, sum(amount) AS total FROM events WHERE user_id = u.id GROUP BY ROLLUP (kind)) t;
SELECT id, t.* FROM users u, LATERAL (SELECT user_id, count(*) AS n FROM events WHERE user_id = u.id GROUP BY ROLLUP (user_id)) t;
SELECT id, (SELECT count(*) FROM (SELECT user_id FROM events WHERE user_id = u.id GROUP BY GROUPING SETS ((user_id), ()))) AS n FROM users u;
SELECT id FROM users u WHERE EXISTS (SELECT 1 FROM events WHERE user_id = u.id GROUP BY GROUPING SETS ((kind), ()));
SELECT id, (SELECT sum(amount) FROM events WHERE user_id < u.id GROUP BY GROUPING SETS ((), (kind)) HAVING grouping(kind) = 1) AS total FROM users u;
-- Ordered DISTINCT aggregates
SELECT user_id, string_agg(DISTINCT kind, ',' ORDER BY upper(kind) DESC) AS kinds FROM events GROUP BY ALL;
SELECT kind, string_agg(DISTINCT user_id ORDER BY user_id DESC) AS ids, count(*) AS n FROM events GROUP BY ALL;
SELECT kind, list(DISTINCT user_id + 1 ORDER BY -(user_id + 1)) FILTER (WHERE id > 9) AS ids FROM events GROUP BY ROLLUP (kind);
SELECT string_agg(DISTINCT device.os ORDER BY length(device.os), device.os) AS names, first(DISTINCT user_id ORDER BY user_id % 5, user_id) AS one FROM events;
SELECT string_agg(DISTINCT user_id::VARCHAR ORDER BY user_id::VARCHAR) AS ids, string_agg(DISTINCT amount, '|' ORDER BY -amount) AS amounts FROM events;
-- Equal volatile calls
SELECT count(*) FILTER (WHERE a = b) AS n FROM (SELECT first_value(uuid()) OVER w AS a, first_value(uuid()) OVER w AS b FROM events WINDOW w AS (PARTITION BY kind));
SELECT count(*) FILTER (WHERE a = b) AS n FROM (SELECT unnest([uuid()]) AS a, unnest([uuid()]) AS b FROM events);
SELECT count(*) FILTER (WHERE a = b) AS n FROM (SELECT uuid() AS a, uuid() AS b FROM events);
SELECT bool_and(a = b) AS same FROM (SELECT sum(random()) OVER (PARTITION BY kind) AS a, sum(random()) OVER (PARTITION BY kind) AS b FROM events);
SELECT kind, min(uuid()) = min(uuid()) AS same, max(uuid()) = first(uuid()) AS other FROM events GROUP BY kind;
SELECT count(*) FILTER (WHERE a = b) AS n FROM (SELECT uuid() AS a, uuid() AS b FROM events GROUP BY a, b, id);
SELECT count(*) FILTER (WHERE a = b) AS n FROM (SELECT r AS a, r AS b FROM (SELECT max(random()) OVER (PARTITION BY kind) AS r FROM events));
SELECT count(DISTINCT r) AS n FROM (SELECT DISTINCT ON (r) floor(random() * 3) AS r, id FROM events ORDER BY r);
SELECT count(*) AS n FROM (SELECT DISTINCT floor(random() * 3) AS r FROM events ORDER BY r);
SELECT list(r) = list_sort(list(r)) AS sorted FROM (SELECT random() AS r FROM events ORDER BY r LIMIT 20);
-- Sessions, funnels and retention
SELECT user_id, sum(starts) AS sessions FROM (SELECT user_id, (happened - lag(happened) OVER (PARTITION BY user_id ORDER BY happened) > INTERVAL 30 MINUTE)::INTEGER AS starts FROM events) GROUP BY ALL;
SELECT time_bucket(INTERVAL 6 HOUR, happened) AS bucket, count(*) FILTER (WHERE kind = 'buy') AS n FROM events GROUP BY ALL ORDER BY ALL;
SELECT day, count(id) AS n FROM generate_series(DATE '2026-01-01', DATE '2026-01-09', INTERVAL 1 DAY) t(day) LEFT JOIN events ON happened::DATE = day GROUP BY ALL;
SELECT id, day FROM users, generate_series(DATE '2026-01-01', DATE '2026-01-01' + (id % 3)::INTEGER, INTERVAL 1 DAY) t(day);
SELECT u.id, t.item FROM users u LEFT JOIN LATERAL (SELECT unnest(items) AS item FROM events WHERE user_id = u.id) t ON true;
SELECT id, item FROM events LEFT JOIN unnest(items) t(item) ON true;
SELECT id, entry.key, entry.value FROM events, unnest(map_entries(tags)) t(entry);
SELECT user_id, arg_max(device, happened) AS device, list(kind ORDER BY happened)[:3] AS kinds FROM events GROUP BY ALL;
FROM (PIVOT (SELECT device.os, kind, amount FROM events) ON kind IN ('buy', 'view') USING sum(amount));
SELECT min(COLUMNS('id')) FROM events NATURAL JOIN users;
