package dev.adaptivequery.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.conformance.data.Tpc;
import dev.adaptivequery.conformance.oracle.Oracle;
import dev.adaptivequery.e2e.harness.AppliedQuery;
import dev.adaptivequery.e2e.harness.ClusterExtension;
import dev.adaptivequery.e2e.harness.Installation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** TPC-H through {@code kubectl apply}, with two executors of 1 CPU and 4Gi. */
class TpchTest {
    private static final double SCALE = Double.parseDouble(System.getProperty("e2e.tpch.scale", "0.1"));
    private static final String QUERIES = System.getProperty("e2e.tpch.queries", "q3,q9,q18,q21");
    /** With the default, a query over so little data would be one task. */
    private static final long PARTITION_BYTES_AT_SCALE_1 = 2 << 20;

    private static final Path CACHE =
            Path.of(System.getProperty("e2e.data", "testing/e2e/target/data")).toAbsolutePath();

    @RegisterExtension
    final ClusterExtension extension = new ClusterExtension();

    @Test
    void answersEqualThoseOfOneDuckDb() {
        Installation installation = extension.getInstallation();
        installation.configureChart(installation.getProxyBypassSetting());
        Map<String, Path> tables = Tpc.H.getTables(CACHE, SCALE);
        String directory = "e2e/tpch-" + SCALE + "/";
        tables.forEach((name, files) -> installation.getWarehouseBucket().uploadDirectory(files, directory + name));
        String declared = tables.keySet().stream()
                .map(name -> "{name: %s, path: %s}".formatted(name, directory + name + "/"))
                .collect(Collectors.joining(", ", "tables: [", "]"));
        Map<String, String> texts = Tpc.H.getQueries();

        Duration total = Duration.ZERO;
        try (Oracle oracle = new Oracle(tables)) {
            for (String name :
                    QUERIES.equals("all") ? texts.keySet() : Splitter.on(',').split(QUERIES)) {
                ObjectNode manifest = AppliedQuery.buildManifest(
                        Installation.NAMESPACE, "tpch-" + name, declared, "executors: {max: 2, cpu: 1, memory: 4Gi}");
                manifest.withObjectProperty("spec")
                        .put("sql", texts.get(name))
                        .put("maxPartitionBytes", (long) (SCALE * PARTITION_BYTES_AT_SCALE_1))
                        .retain("sql", "tables", "output", "executors", "maxPartitionBytes");
                long start = System.nanoTime();
                AppliedQuery query = AppliedQuery.applyManifest(installation, manifest);
                query.awaitSuccess();
                Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
                total = total.plus(elapsed);

                AdaptiveQueryStatus status = query.awaitCorrectResult(oracle);
                assertThat(status.stages()).hasSizeGreaterThan(1);
                System.out.printf(
                        "%s: %d ms, %d stages%n",
                        name, elapsed.toMillis(), status.stages().size());
            }
        }
        System.out.printf("TPC-H at scale %s, from kubectl apply to Complete: %d ms%n", SCALE, total.toMillis());
    }
}
