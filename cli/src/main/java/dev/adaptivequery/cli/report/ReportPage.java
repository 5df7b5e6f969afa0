package dev.adaptivequery.cli.report;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.DecisionStatus;
import dev.adaptivequery.api.status.ResultStatus;
import dev.adaptivequery.cli.display.PlanDiff;
import dev.adaptivequery.coordinator.history.QueryHistory;
import dev.adaptivequery.types.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Renders a self-contained HTML page. The data is embedded as JSON, which {@code report.js} inserts only as text nodes.
 */
public final class ReportPage {
    private ReportPage() {}

    /** @param history null if it could not be read, or if the query ended before it was created */
    public record QueryReport(
            String name,
            String sql,
            AdaptiveQueryStatus status,
            PlanDiff plans,
            List<DecisionStatus> decisions,
            @Nullable QueryHistory history) {

        /** Prefers the history's text, because that of the status may be redacted or truncated. */
        public static QueryReport of(
                String name, AdaptiveQuerySpec spec, AdaptiveQueryStatus status, @Nullable QueryHistory history) {
            String sql = Objects.requireNonNullElse(spec.sql(), "");
            // Reports are shared, so they contain no result rows.
            ResultStatus result = status.result();
            AdaptiveQueryStatus withoutRows = result == null
                    ? status
                    : status.toBuilder()
                            .result(new ResultStatus(
                                    result.path(), result.rows(), result.files(), result.columns(), List.of()))
                            .build();
            AdaptiveQueryStatus reported = history == null ? withoutRows : history.restoreText(withoutRows);
            return new QueryReport(name, sql, reported, PlanDiff.of(reported), reported.decisions(), history);
        }
    }

    public static byte[] renderHtml(List<QueryReport> queries) {
        String script = readResource("charts.js") + readResource("timeline.js") + readResource("report.js");
        String scriptHash = Base64.getEncoder()
                .encodeToString(Hashing.sha256()
                        .hashString(script, StandardCharsets.UTF_8)
                        .asBytes());
        // Escaping "<" prevents the data from closing its script element.
        String data = new String(Json.write(queries), StandardCharsets.UTF_8).replace("<", "\\u003c");
        return """
                <!doctype html>
                <html lang="en">
                <meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-%s'">
                <title>Adaptive Query report</title>
                <style>%s</style>
                <body>
                <noscript>This report is drawn by a script in the page.</noscript>
                <script id="data" type="application/json">%s</script>
                <script>%s</script>
                """.formatted(scriptHash, readResource("report.css"), data, script)
                .getBytes(StandardCharsets.UTF_8);
    }

    /** Normalizes line endings, because a browser converts CRLF to LF before it hashes the script. */
    private static String readResource(String name) {
        try {
            return Resources.toString(Resources.getResource(ReportPage.class, name), StandardCharsets.UTF_8)
                    .replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
