package dev.adaptivequery.analyzer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.adaptivequery.duckdb.Engine;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.types.QueryFailure;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AnalyzerTest {
    /** DuckDB merges these two comparisons into a BETWEEN that it cannot export. */
    private static final String UNEXPORTABLE_FILTER = " WHERE a.x + random() > 0 AND a.x + random() < 9";

    @TempDir
    Path scratchDirectory;

    @Test
    void errorInGeneratedSqlFailsInsteadOfFallingBack(@TempDir Path inaccessibleDirectory) {
        // Importing stddev generates a COPY into the analyzer's directory.
        assertThatThrownBy(() -> analyzeQuery("SELECT stddev(range) FROM range(9)", inaccessibleDirectory))
                .isInstanceOf(EngineException.class)
                .hasMessageContaining("Permission Error");
    }

    @Test
    void failedExportIsADecisionWithDuckDbsError() {
        assertThat(analyzeQuery("FROM range(9) a(x)" + UNEXPORTABLE_FILTER, scratchDirectory)
                        .decisions())
                .singleElement()
                .satisfies(decision -> {
                    assertThat(decision.rule()).isEqualTo("Fallback");
                    assertThat(decision.message()).contains("a plan that DuckDB cannot export", "volatile");
                });
    }

    @Test
    void asOfRightJoinInAnUnexportableQueryIsRejected() {
        String sql =
                "FROM (FROM range(9) a(x)" + UNEXPORTABLE_FILTER + ") a ASOF RIGHT JOIN range(9) b(x) ON a.x >= b.x";

        assertThatThrownBy(() -> analyzeQuery(sql, scratchDirectory))
                .isInstanceOf(QueryFailure.class)
                .hasMessageContaining("ASOF RIGHT or FULL JOIN is not supported");
    }

    private Analyzer.Analysis analyzeQuery(String sql, Path analyzerDirectory) {
        Map<String, String> options =
                Map.of("disabled_optimizers", Analyzer.DISABLED_OPTIMIZERS, "allowed_configs", "[errors_as_json]");
        try (Engine engine = new Engine(new Engine.Settings(scratchDirectory, List.of(), 1, 1 << 30, "UTC", options));
                Session session = engine.openSession()) {
            return new Analyzer(new AnalysisRequest(sql, Map.of(), List.of(), List.of()), session, analyzerDirectory)
                    .analyzeQuery(Map.of(), List.of());
        }
    }
}
