package dev.adaptivequery.conformance.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.adaptivequery.api.settings.SettingsResolver;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.cli.embedded.EmbeddedResult;
import dev.adaptivequery.cli.embedded.EmbeddedRunner;
import dev.adaptivequery.conformance.oracle.Oracle;
import dev.adaptivequery.coordinator.status.QueryListener;
import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.types.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExamplesTest {
    private static final Path EXAMPLES =
            Path.of("../../examples").toAbsolutePath().normalize();

    @ParameterizedTest
    @CsvSource({
        "first-query,",
        "skewed-join, SplitSkewedJoin",
        "coalesce-partitions, CoalescePartitions",
        "broadcast-join, BroadcastJoin",
        "empty-relation, PropagateEmptyRelation",
        "local-shuffle-read, LocalShuffleRead",
        "runtime-filter, RuntimeFilter",
        "reorder-joins, ReorderJoins",
        "expand-partitions, ExpandPartitions"
    })
    void triggersItsRuleAndMatchesDuckDbWithAndWithoutIt(String name, String rule, @TempDir Path directory)
            throws IOException {
        ObjectNode spec = (ObjectNode) new YAMLMapper()
                .readTree(EXAMPLES.resolve(name + ".yaml").toFile())
                .get("spec");
        try (Oracle oracle = new Oracle(Map.of("orders", EXAMPLES.resolve("data/orders")))) {
            for (JsonNode table : spec.get("tables")) {
                oracle.getDatabase()
                        .execute("CREATE VIEW IF NOT EXISTS %s AS FROM %s"
                                .formatted(
                                        table.get("name").asText(),
                                        Sql.quoteLiteral(EXAMPLES.resolve(
                                                        table.get("path").asText())
                                                .toString())));
            }
            List<String> appliedRules = runExample(spec, oracle, directory.resolve("on"));
            if (rule != null) {
                assertThat(appliedRules).contains(rule);
                spec.withObject("/adaptive/optimizer")
                        .withArray("excludedRules")
                        .add(rule);
                assertThat(runExample(spec, oracle, directory.resolve("off"))).doesNotContain(rule);
            }
        }
    }

    private static List<String> runExample(ObjectNode spec, Oracle oracle, Path output) {
        spec.withObject("/output").put("path", output.toString());
        EmbeddedResult result = new EmbeddedRunner(Map.of())
                .run(SettingsResolver.resolve(AdaptiveQuerySpec.parse(spec.toString())), EXAMPLES, QueryListener.NONE);
        assertThat(result.status().phase()).as(result.status().message()).isEqualTo(Phase.Succeeded);
        assertThat(oracle.findDifference(spec.get("sql").asText(), output)).isEmpty();
        return result.history().decisions().stream().map(Decision::rule).toList();
    }
}
