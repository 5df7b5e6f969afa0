package dev.adaptivequery.duckdb;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.types.OpaqueType;
import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.Type;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares the parser and printer of {@link Type} with DuckDB's own output. */
class TypeRoundTripTest {
    private static Engine engine;
    private static Session session;

    @BeforeAll
    static void openSession(@TempDir Path scratchDirectory) {
        engine = new Engine(new Engine.Settings(scratchDirectory, List.of(), 1, 1 << 30, "UTC", Map.of()));
        session = engine.openSession();
    }

    @AfterAll
    static void closeSession() {
        session.close();
        engine.close();
    }

    @Test
    void everyDuckDbTypeRoundTrips() {
        assertTypesRoundTrip("SELECT * EXCLUDE (geometry) FROM test_all_types()");
        assertTypesRoundTrip("""
                SELECT NULL, [NULL], map(), row(), row(1), '{}'::JSON, 1::VARIANT, sum(1) EXPORT_STATE,
                    NULL::ENUM('a''b', 'c\\d', ', )'), union_value("a b" := [struct_pack()]),
                    {'Ab': 1, 'VALUE': 2, 'é': 3, '_x': 4, '1a': 5, 'a$': 6, 'a"b': 7, 'c, d)': 8}""");
    }

    @Test
    void keywordsAreQuotedAsFieldNames() {
        assertTypesRoundTrip(
                session.query("SELECT DISTINCT keyword_name FROM duckdb_keywords()", row -> row.getString(1)).stream()
                        .map(keyword -> "{" + Sql.quoteLiteral(keyword) + ": 1}")
                        .collect(joining(", ", "SELECT ", "")));
    }

    private static void assertTypesRoundTrip(String query) {
        assertThat(session.query("DESCRIBE " + query, row -> row.getString(2)))
                .isNotEmpty()
                .allSatisfy(text -> {
                    Type type = Type.parse(text);
                    assertThat(type).hasToString(text);
                    assertThat(type.containsType(OpaqueType.class::isInstance))
                            .as(text)
                            .isFalse();
                });
    }
}
