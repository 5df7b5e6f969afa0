package dev.adaptivequery.conformance.sql;

import dev.adaptivequery.conformance.oracle.Database;
import dev.adaptivequery.planner.AdaptiveRule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** Generates queries whose result SQL determines. Every relation has the columns id, k, g and s, so any can be the input of any other. */
final class RandomQueryGenerator {
    static final List<String> TABLES = List.of("t0", "t1", "t2", "t3", "t4");
    private static final int MAX_ROW_COUNT = 3000;

    private final Random random;
    private final Database database;
    private final List<String> ctes = new ArrayList<>();

    RandomQueryGenerator(Random random, Database database) {
        this.random = random;
        this.database = database;
    }

    /** Rows with NULL, hot and negative keys of some width, or none at all. */
    static String generateTable(Random random) {
        int salt = random.nextInt(1000);
        return """
                SELECT i AS id,
                  (CASE WHEN hash(i, %d) %% 100 < %d THEN NULL WHEN hash(i, %d) %% 100 < %d THEN -1 ELSE (hash(i, %d) %% %d)::INTEGER - 3 END)::%s AS k,
                  (hash(i, %d) %% 4)::BIGINT AS g, ['a', 'b', 'ü', NULL, ''][(hash(i, %d) %% 5)::INTEGER + 1] AS s,
                    CASE WHEN i %% 9 > 0 THEN {'k': k, 'inner': {'g': g, 's': s}} END AS nested, [k, g, NULL][:i %% 4] AS elements
                FROM range(%d) t(i) ORDER BY %s""".formatted(
                        salt,
                        pickOne(random, 0, 0, 5, 40),
                        salt + 1,
                        pickOne(random, 0, 0, 60),
                        salt + 2,
                        pickOne(random, 5, 20, 120),
                        pickOne(random, "TINYINT", "INTEGER", "BIGINT"),
                        salt + 3,
                        salt + 4,
                        pickOne(random, 0, 4, 30, 30, 50, 120, 120, 400),
                        pickOne(random, "id", "k"));
    }

    static String generateSettings(Random random) {
        List<String> excluded = Arrays.stream(AdaptiveRule.values())
                .map(AdaptiveRule::name)
                .collect(Collectors.toCollection(ArrayList::new));
        // All rules, one alone, or any mixture.
        switch (random.nextInt(4)) {
            case 0 -> excluded.remove(random.nextInt(excluded.size()));
            case 1 -> excluded.removeIf(rule -> random.nextBoolean());
            default -> excluded.clear();
        }
        return """
                maxPartitionBytes: %s
                shufflePartitions: %s
                executors: {max: %s}
                output: {previewRows: 0}
                adaptive:
                  enabled: %s
                  advisoryPartitionSizeInBytes: %s
                  autoBroadcastJoinThreshold: %s
                  forceOptimizeSkewedJoin: %s
                  coalescePartitions: {parallelismFirst: %s, minPartitionSize: %s}
                  skewJoin: {skewedPartitionFactor: %s, skewedPartitionThresholdInBytes: %s}
                  optimizer: {excludedRules: %s}
                """.formatted(
                        pickOne(random, "1", "1", "1", "1", "1", "128Mi"),
                        pickOne(random, "1", "2", "3", "3", "4", "auto"),
                        pickOne(random, 1, 1, 1, 1, 1, 1, 1, 2),
                        random.nextInt(8) > 0,
                        pickOne(random, "100", "600", "600", "2Ki", "64Mi"),
                        pickOne(random, "-1", "-1", "300", "2Ki", "auto"),
                        random.nextBoolean(),
                        random.nextBoolean(),
                        pickOne(random, "1", "1", "1Ki", "1Mi"),
                        pickOne(random, "1.1", "2", "5"),
                        pickOne(random, "1", "1", "256Mi"),
                        excluded);
    }

    String generateQuery() {
        if (random.nextInt(5) == 0) {
            ctes.add(generateRelation(1));
        }
        String relation = generateRelation(pickOne(random, 1, 1, 1, 2, 2, 3));
        return buildWithClause()
                + pickOne(
                                random,
                                "FROM %s",
                                "FROM %s",
                                "FROM %s ORDER BY k DESC NULLS FIRST, s, id, g",
                                "SELECT /*+ REBALANCE */ * FROM %s",
                                "SELECT count(*) AS n FROM %s",
                                "SELECT /*+ BROADCAST(t1) */ k, s FROM %s")
                        .formatted(relation);
    }

    private String buildWithClause() {
        return ctes.isEmpty() ? "" : "WITH shared AS " + ctes.getFirst() + " ";
    }

    private String generateRelation(int depth) {
        if (depth == 0) {
            String input = !ctes.isEmpty() && random.nextBoolean() ? "shared" : generateScan();
            return "(FROM " + input + (random.nextInt(5) < 2 ? " WHERE " + generatePredicate() : "") + ")";
        }
        String first = generateRelation(depth - 1);
        String sql = "("
                + switch (random.nextInt(16)) {
                    case 0, 1, 2 -> generateUnaryOperator().formatted(first);
                    case 3 -> generateNestedOperator().formatted(first);
                    case 4 -> generateGroupingSets().formatted(first);
                    case 5, 6 -> generateGroupingSetsOverTwoInputs().formatted(first, generateRelation(0));
                    case 7, 8 -> generateStarJoin().formatted(first, generateRelation(0), generateRelation(0));
                    default -> generateBinaryOperator().formatted(first, generateRelation(random.nextInt(depth)));
                }
                + ")";
        return database.countRows("(" + buildWithClause() + "FROM " + sql + " LIMIT " + MAX_ROW_COUNT + ")")
                        < MAX_ROW_COUNT
                ? sql
                : first;
    }

    private String generateScan() {
        String columns = pickOne(
                random,
                "id, k, g, s",
                "id, k, g, s",
                "id, k, g, s",
                "id, k, g, s",
                "id, nested.k, nested.inner.g, nested.inner.s",
                "id, elements[1] AS k, g, nested.inner.s",
                "id, k, k AS g, s");
        return "(SELECT " + columns + " FROM " + TABLES.get(random.nextInt(TABLES.size())) + ")";
    }

    /** Operators that group by, sort by or expand nested values. */
    private String generateNestedOperator() {
        String nested = pickOne(random, "{'k': k, 's': s}", "[k, g]", "(k, s)", "{'l': [s], 'm': MAP {1: k}}");
        return pickOne(
                random,
                "SELECT " + generateAggregate() + " AS id, min(k) AS k, max(g) AS g, min(s) AS s FROM %s GROUP BY "
                        + nested,
                "SELECT dense_rank() OVER (PARTITION BY g ORDER BY " + nested
                        + ") AS id, k, count(*) OVER (PARTITION BY " + nested + ") AS g, s FROM %s",
                "SELECT id, p.k, p.g, p.s FROM (SELECT min(id) AS id, {'k': k, 'g': g, 's': s} AS p FROM %s GROUP BY p)",
                "SELECT p.id, k, p.g, p.s FROM (SELECT k, list({'id': id, 'g': g, 's': s}) AS l FROM %s GROUP BY k), unnest(l) u(p)",
                "SELECT id, v.k, g, v.s FROM %s x, LATERAL (VALUES (x.k + 1, x.s), (x.g * 2, 'v')) v(k, s)");
    }

    /** Grouping sets whose keys can be one column under two names. */
    private String generateGroupingSets() {
        return "SELECT " + generateAggregate() + " AS id, k, grouping(k, g) + coalesce(g, 9) AS g, min(s) AS s FROM "
                + pickOne(random, "%s", "(SELECT id, k, k AS g, s FROM %s)", "(FROM %s WHERE k = g)")
                + " GROUP BY " + generateSets("k", "g");
    }

    /** Grouping sets over both keys of a join, or in a correlated subquery. */
    private String generateGroupingSetsOverTwoInputs() {
        String grouped = "SELECT " + pickOne(random, "count(*)", "max(y.id)", "count(DISTINCT y.s)")
                + " AS n, y.k, y.g FROM %2$s y WHERE "
                + pickOne(random, "y.k = x.k", "y.g = x.g", "y.k = x.g + 1", "y.k < x.g") + " GROUP BY "
                + generateSets("y.k", "y.g");
        return pickOne(
                random,
                "SELECT count(*) AS id, x.k, y.k AS g, min(x.s) AS s FROM %s x " + pickOne(random, "", "", "LEFT")
                        + " JOIN %s y ON x.k = y.k GROUP BY " + generateSets("x.k", "y.k"),
                "SELECT x.id + z.n AS id, z.k, z.g, x.s FROM %1$s x, LATERAL (" + grouped + ") z",
                "SELECT id, k, (SELECT " + pickOne(random, "count(*)", "count(k)", "max(n)") + " FROM (" + grouped
                        + ")) AS g, s FROM %1$s x",
                "FROM %1$s x WHERE " + pickOne(random, "EXISTS (", "NOT EXISTS (", "g IN (") + "SELECT n FROM ("
                        + grouped + "))");
    }

    private String generateSets(String first, String second) {
        return pickOne(
                        random,
                        "ROLLUP (%1$s, %2$s)",
                        "CUBE (%1$s, %2$s)",
                        "GROUPING SETS ((%1$s), (%2$s), (%2$s))",
                        "GROUPING SETS ((%1$s, %2$s), ())")
                .formatted(first, second);
    }

    private String generatePredicate() {
        return pickOne(
                random,
                "k > 2",
                "k IS NULL OR g = 1",
                "id % 7 = 0",
                "id % 50 = 1",
                "s = 'ü'",
                "id + g < 0",
                "k IN (-1, 3, 4)",
                "id < 3",
                "id % 1 = 0");
    }

    private String generateUnaryOperator() {

        return pickOne(
                random,
                "FROM %s WHERE " + generatePredicate().replace("%", "%%"),
                "SELECT " + generateAggregate() + " AS id, k, " + generateAggregate()
                        + " AS g, min(s) AS s FROM %s GROUP BY k",
                "SELECT " + generateAggregate() + " AS id, k, g, max(s) AS s FROM %s GROUP BY k, g HAVING count(*) > 1",
                "SELECT " + generateAggregate() + " AS id, min(k) AS k, " + generateAggregate()
                        + " AS g, max(s) AS s FROM %s",
                "SELECT k AS id, k, k AS g, s FROM %s",
                "SELECT DISTINCT g AS id, k, g, s FROM %s",
                "SELECT DISTINCT ON (k) * FROM %s ORDER BY k, id DESC, g, s",
                "SELECT rank() OVER (PARTITION BY k ORDER BY id) AS id, k, count(*) OVER (PARTITION BY "
                        + pickOne(random, "g", "k, s", "k") + ") AS g, s FROM %s",
                "FROM %s QUALIFY dense_rank() OVER (" + pickOne(random, "PARTITION BY g", "") + " ORDER BY k) <= 2",
                "FROM %s ORDER BY k, id, g, s " + pickOne(random, "LIMIT 7", "LIMIT 40 OFFSET 3", "OFFSET 5"),
                "SELECT id, unnest([k, g]) AS k, g, s FROM %s");
    }

    private String generateAggregate() {
        return "("
                + pickOne(
                        random,
                        "count(*)",
                        "count(k)",
                        "sum(id)",
                        "min(id)",
                        "count(DISTINCT s)",
                        "count(DISTINCT id)",
                        "sum(DISTINCT g) FILTER (WHERE id > 9)",
                        "floor(avg(id))",
                        "quantile_disc(id, 0.5)",
                        "count(*) FILTER (WHERE s = 'a')",
                        "bit_xor(id)",
                        "len(list(id))",
                        "instr(string_agg(DISTINCT s, ',' ORDER BY upper(s) DESC), 'b')",
                        "instr(string_agg(DISTINCT g ORDER BY g DESC), '1')",
                        "list(DISTINCT k + 1 ORDER BY -(k + 1))[2]",
                        "count(DISTINCT {'k': k, 's': s})",
                        "sum(id::DECIMAL(38, 20))",
                        "sum(id::HUGEINT << 70) >> 70")
                + ")::BIGINT";
    }

    private String generateBinaryOperator() {
        String on = pickOne(
                random,
                "x.k = y.k",
                "x.k = y.k",
                "x.k = y.k",
                "x.k = y.id",
                "x.k = y.k AND x.g = y.g",
                "x.k IS NOT DISTINCT FROM y.k",
                "x.k = y.k AND x.id < y.id",
                "x.s = y.s AND x.id = y.id",
                "x.k + 1 = y.g",
                "x.id BETWEEN y.k AND y.k + 1");
        String columns = pickOne(
                random,
                "x.id, x.k, y.g, y.s",
                "y.id, y.k, x.g, x.s",
                "x.id + y.id AS id, coalesce(x.k, y.k) AS k, x.g, y.s");
        String not = pickOne(random, "", "NOT ");
        String correlated = pickOne(random, "", " WHERE y.g = x.g");
        String join = "SELECT " + columns + " FROM %s x "
                + pickOne(random, "INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL") + " JOIN %s y ON " + on;
        return pickOne(
                random,
                join,
                join,
                join,
                join,
                "SELECT x.* FROM %s x " + pickOne(random, "SEMI", "ANTI") + " JOIN %s y ON " + on,
                "FROM %s x WHERE " + not + "EXISTS (FROM %s y WHERE " + on + ")" + pickOne(random, "", " OR g = 0"),
                "FROM %s x WHERE k " + not + "IN (SELECT k FROM %s y" + correlated + ")",
                "SELECT id, k, (k " + pickOne(random, "IN", "> ALL") + " (SELECT k FROM %2$s y" + correlated
                        + "))::BIGINT AS g, s FROM %1$s x",
                "SELECT id, k, (SELECT " + pickOne(random, "count(*)", "max(y.id)") + " FROM %2$s y WHERE " + on
                        + ") AS g, s FROM %1$s x",
                "SELECT x.id, x.k, y.id AS g, x.s FROM %s x ASOF " + pickOne(random, "", "LEFT")
                        + " JOIN %s y ON x.k = y.k AND x.id >= y.id",
                "(FROM %s ORDER BY ALL LIMIT 9) UNION ALL FROM %s"
                        + pickOne(random, "", " LIMIT 100000", " ORDER BY ALL LIMIT 30"),
                "SELECT g AS id, k, g, s FROM %s "
                        + pickOne(
                                random,
                                "UNION ALL",
                                "UNION ALL",
                                "UNION",
                                "INTERSECT",
                                "INTERSECT ALL",
                                "EXCEPT",
                                "EXCEPT ALL")
                        + " SELECT g, k, g, s FROM %s");
    }

    private String generateStarJoin() {
        return "SELECT x.id, y.k, z.g, z.s FROM %s x JOIN %s y ON x.k = y.k JOIN %s z ON "
                + pickOne(random, "x.k = z.k", "x.id = z.id", "y.id = z.id AND x.g <= z.g");
    }

    @SafeVarargs
    private static <T> T pickOne(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
