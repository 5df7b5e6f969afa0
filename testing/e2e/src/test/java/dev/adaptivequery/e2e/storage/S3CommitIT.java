package dev.adaptivequery.e2e.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.api.settings.SettingsResolver;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.cli.embedded.EmbeddedRunner;
import dev.adaptivequery.coordinator.status.QueryListener;
import dev.adaptivequery.storage.Transfers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

@EnabledIfEnvironmentVariable(named = TestBucket.ENDPOINT_VARIABLE, matches = ".+")
class S3CommitIT {
    @AutoClose
    private final TestBucket bucket = new TestBucket();

    @TempDir
    Path directory;

    private AdaptiveQueryStatus runQuery(String spec) {
        AdaptiveQueryStatus status = new EmbeddedRunner(Map.of("default", bucket.createConfig(TestBucket.ENDPOINT)))
                .run(SettingsResolver.resolve(AdaptiveQuerySpec.parse(spec)), directory, QueryListener.NONE)
                .status();
        assertThat(status.phase()).as(status.message()).isEqualTo(Phase.Succeeded);
        return status;
    }

    @Test
    void concurrentOverwritesLeaveOneWriterPerPartition() {
        String out = bucket.getRoot().resolve("out").toString();

        Transfers.runInParallel(List.of(1, 2, 3, 4, 5, 6), writer -> runQuery("""
                sql: SELECT %1$d AS writer, unnest(['own %1$d', 'a/b +é', NULL]) AS shop
                output: {path: '%2$s', partitionBy: [shop], mode: OverwritePartitions}
                """.formatted(writer, out)));

        assertThat(runQuery("""
                sql: SELECT count(*) || ' rows, ' || count(DISTINCT writer) FILTER (shop IS NULL OR shop = 'a/b +é') || ' winner' FROM t
                tables: [{name: t, path: '%s'}]
                output: {previewRows: 1}
                """.formatted(out)).result().preview().toString()).contains("8 rows, 1 winner");
        assertThat(bucket.getStore().list(bucket.getRoot().resolve("out/_aq/staging/")))
                .isEmpty();
    }
}
