package dev.adaptivequery.analyzer.ast;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.duckdb.Engine;
import dev.adaptivequery.duckdb.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FunctionCatalogTest {
    private static List<String> queryFunctionNames(Path scratchDirectory, String condition) {
        try (Engine engine = new Engine(new Engine.Settings(scratchDirectory, List.of(), 1, 1 << 30, "UTC", Map.of()));
                Session session = engine.openSession()) {
            return session.query(
                    "SELECT DISTINCT function_name FROM duckdb_functions() WHERE " + condition,
                    row -> row.getString(1));
        }
    }

    @Test
    void aggregatesMatchDuckDbCatalog(@TempDir Path scratchDirectory) {
        assertThat(FunctionCatalog.AGGREGATES)
                .containsExactlyInAnyOrderElementsOf(
                        queryFunctionNames(scratchDirectory, "function_type = 'aggregate'"));
    }

    @Test
    void volatileFunctionsMatchDuckDbCatalog(@TempDir Path scratchDirectory) {
        assertThat(FunctionCatalog.VOLATILE)
                .containsExactlyInAnyOrderElementsOf(queryFunctionNames(scratchDirectory, """
                stability <> 'CONSISTENT' AND function_name <> 'error' AND (len(parameters) = 0 OR function_name NOT IN (
                    SELECT function_name FROM duckdb_functions()
                    WHERE (parameter_types || [return_type])::VARCHAR LIKE '%TIME ZONE%'))"""));
    }
}
