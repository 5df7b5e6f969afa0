package dev.adaptivequery.connector.parquet.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.duckdb.Engine;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ColumnConversionTest {
    /** Within a group, the common type of any two holds both values. */
    private static final List<List<String>> VALUE_GROUPS = List.of(
            List.of(
                    "true",
                    "(-1)::TINYINT",
                    "255::UTINYINT",
                    "16777217",
                    "4294967296::UBIGINT",
                    "-12.5",
                    "7::DECIMAL(38, 0)",
                    "0.5::FLOAT",
                    "0.25::DOUBLE"),
            List.of(
                    "DATE '2026-01-31'",
                    "TIMESTAMP '2026-01-31 01:02:03.000004'",
                    "'2026-01-31 01:02:03.000000004'::TIMESTAMP_NS",
                    "TIMESTAMPTZ '2026-01-31 01:02:03.000004+00'",
                    "'2026-01-31 01:02:03.000000004+00'::TIMESTAMPTZ_NS"),
            List.of("TIME '01:02:03.000004'", "'01:02:03.000000004'::TIME_NS"),
            List.of("'text'", "'bytes'::BLOB"),
            List.of("INTERVAL 1 DAY"),
            List.of("[1]", "[0.5]"),
            List.of("{'a': 1}", "{'A': 0.5}"));

    @Test
    void widensEveryPairOfTypesExactlyOrNamesTheColumn(@TempDir Path scratch) {
        List<String> values = VALUE_GROUPS.stream().flatMap(List::stream).toList();
        List<String> problems = new ArrayList<>();
        try (Engine engine = new Engine(new Engine.Settings(scratch, List.of(), 1, 1 << 30, "UTC", Map.of()));
                Session session = engine.openSession()) {
            List<Column> columns = session.describe("SELECT " + String.join(", ", values));
            for (int left = 0; left < values.size(); left++) {
                for (int right = 0; right < values.size(); right++) {
                    List<String> pair = List.of(values.get(left), values.get(right));
                    Type source = columns.get(left).type();
                    Type target = TypeWidening.findCommonType(
                            source, columns.get(right).type());
                    boolean related = VALUE_GROUPS.stream().anyMatch(group -> group.containsAll(pair));
                    try {
                        if (!source.equals(target)
                                && !survivesConversion(session, pair.getFirst(), source, target, related)) {
                            problems.add(pair + " changed");
                        }
                    } catch (EngineException e) {
                        if (related || !String.valueOf(e.getMessage()).contains("its column value ")) {
                            problems.add(pair + ": " + e.getMessage());
                        }
                    }
                }
            }
        }

        assertThat(problems).isEmpty();
    }

    private static boolean survivesConversion(
            Session session, String value, Type source, Type target, boolean reversible) {
        String converted =
                new ColumnConversion(new Column("value", target), false, () -> "UTC").toSql(StoredType.ofPlain(source));
        String check = reversible ? Sql.buildCast(converted, source) + " = value" : "(" + converted + ") IS NOT NULL";
        return session.query("SELECT %s FROM (SELECT %s AS value)".formatted(check, value), row -> row.getBoolean(1))
                .getFirst();
    }
}
