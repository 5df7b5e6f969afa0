package dev.adaptivequery.api.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.api.spec.PodOptions;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.api.validation.InvalidSpecException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuerySettingsTest {
    private static final long MEBIBYTE = 1 << 20;

    private static AdaptiveQuerySpec parseSpec(String yaml) {
        return AdaptiveQuerySpec.parse(yaml)
                .withDefaults(AdaptiveQuerySpec.parse("{sql: SELECT 1, output: {path: out}}"));
    }

    private static QuerySettings resolveSettings(String yaml) {
        return SettingsResolver.resolve(parseSpec(yaml));
    }

    @Test
    void appliesEveryDefault() {
        QuerySettings settings = resolveSettings("tables: [{name: t, path: data}]");

        assertThat(settings.tables())
                .containsExactly(new QuerySettings.Table("t", "data", "default", null, Map.of(), List.of()));
        assertThat(settings.output())
                .isEqualTo(new QuerySettings.Output(
                        "out",
                        "default",
                        "parquet",
                        QuerySettings.Mode.ErrorIfExists,
                        List.of(),
                        null,
                        false,
                        null,
                        128 * MEBIBYTE,
                        Map.of(),
                        0));
        assertThat(settings.executors())
                .isEqualTo(new QuerySettings.Executors(
                        8, 1000, 4096 * MEBIBYTE, 8192 * MEBIBYTE, null, true, PodOptions.NONE));
        assertThat(settings.adaptive())
                .isEqualTo(new QuerySettings.Adaptive(
                        true,
                        Set.copyOf(RuleNames.ALL),
                        64 * MEBIBYTE,
                        null,
                        true,
                        MEBIBYTE,
                        null,
                        5,
                        256 * MEBIBYTE,
                        false));
        assertThat(settings.shufflePartitions()).isNull();
        assertThat(settings.timeZone()).isEqualTo("UTC");
    }

    @ParameterizedTest
    @CsvSource({
        "64Mi,67108864",
        "64MB,67108864",
        "64m,67108864",
        "64 MiB,67108864",
        "1.5g,1610612736",
        "100,100",
        "'\"100\"',100",
        "100b,100",
        "1.0e+3,1000",
        "0.1k,103",
        "99999999P,9007199254740991"
    })
    void readsSizes(String input, long bytes) {
        assertThat(resolveSettings("maxPartitionBytes: " + input).maxPartitionBytes())
                .isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({"1,1000,1", "0.5,500,1", "500m,500,1", "'\"2\"',2000,2", "1.5,1500,2"})
    void readsCpu(String input, int milliCpu, int threads) {
        QuerySettings.Executors executors =
                resolveSettings("executors: {cpu: " + input + "}").executors();

        assertThat(executors.milliCpu()).isEqualTo(milliCpu);
        assertThat(executors.getThreadCount()).isEqualTo(threads);
    }

    @ParameterizedTest
    @CsvSource({"-1,-1", "'\"-1\"',-1", "auto,", "0,0", "10MB,10485760"})
    void readsTheBroadcastThreshold(String input, Long bytes) {
        assertThat(resolveSettings("adaptive: {autoBroadcastJoinThreshold: " + input + "}")
                        .adaptive()
                        .broadcastThreshold())
                .isEqualTo(bytes);
    }

    @Test
    void keepsTheTypesOfParameters() {
        assertThat(resolveSettings("parameters: {a: '007', b: 7, c: 1.5, d: true, e: 2.0}")
                        .parameters())
                .isEqualTo(Map.of("a", "007", "b", 7L, "c", 1.5, "d", true, "e", 2L));
    }

    @Test
    void manifestOverridesDefaultsFieldByField() {
        AdaptiveQuerySpec chartDefaults =
                AdaptiveQuerySpec.parse("executors: {max: 3, memory: 1Gi, pod: {labels: {team: data}}}");

        QuerySettings.Executors executors = SettingsResolver.resolve(
                        parseSpec("executors: {max: 5, pod: {labels: {job: nightly}}}")
                                .withDefaults(chartDefaults))
                .executors();

        assertThat(executors.max()).isEqualTo(5);
        assertThat(executors.memoryBytes()).isEqualTo(1024 * MEBIBYTE);
        assertThat(executors.pod().labels()).isEqualTo(Map.of("team", "data", "job", "nightly"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[SplitSkewedJoin, CoalescePartitions]",
                "'org.apache.spark.sql.execution.adaptive.OptimizeSkewedJoin, org.apache.spark.sql.execution.adaptive.CoalesceShufflePartitions'"
            })
    void excludesRulesByEitherName(String input) {
        assertThat(resolveSettings("adaptive: {localShuffleReader: {enabled: false}, optimizer: {excludedRules: "
                                + input + "}}")
                        .adaptive()
                        .rules())
                .containsExactly(
                        "BroadcastJoin", "PropagateEmptyRelation", "RuntimeFilter", "ReorderJoins", "ExpandPartitions");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            maxPartitionBytes: 0                         | spec.maxPartitionBytes: must be a size above zero
            maxPartitionBytes: 64XB                      | not "64XB"
            shufflePartitions: 0                         | spec.shufflePartitions: must be auto, or an integer
            executors: {cpu: -1}                         | spec.executors.cpu: must be a number of cores
            executors: {max: 1.5}                        | spec.executors.max: must be an integer
            executors: {pod: {labels: {a: 1}}}           | spec.executors.pod.labels.a: must be a string, not 1; put it in quotes
            executors: {pod: {tolerations: [{kee: a}]}}  | tolerations[0].kee: unknown field; the nearest is key
            adaptive: {skewjoin: {}}                     | the nearest is skewJoin
            adaptive: {optimizer: {excludedRules: [Skewed]}} | unknown rule Skewed; the nearest is SplitSkewedJoin
            output: {mode: Overwrite, partitionBy: [a]}  | spec.output.mode: Overwrite is ambiguous
            output: {mode: OverwritePartitions}          | needs partitionBy
            parameters: {day: null}                      | spec.parameters.day: must be a string
            timeZone: Europe/Pariss                      | such as Europe/Paris
            tables: [{name: a, path: a}, {name: A, path: b}] | spec.tables[1].name: an earlier table
            tables: [{name: a}]                          | spec.tables[0].path: is required
            """)
    void errorNamesTheInvalidField(String yaml, String message) {
        assertThatThrownBy(() -> resolveSettings(yaml))
                .isInstanceOf(InvalidSpecException.class)
                .hasMessageContaining(message);
    }

    @Test
    void anyStoredResourceRoundTrips() throws IOException {
        ObjectMapper mapper = new ObjectMapper();
        String spec = """
                {"sql":"SELECT 1","parameters":{"a":[{}],"b":null},"output":{"mode":"FromALaterRelease"},"executors":{"cpu":{"a":1}}}""";

        AdaptiveQuery query = mapper.readValue(
                "{\"spec\":{\"later\":1," + spec.substring(1) + ",\"status\":{\"later\":1}}", AdaptiveQuery.class);

        assertThat(mapper.writeValueAsString(query.getSpec())).isEqualTo(spec);
        assertThat(query.getStatus().phase()).isEqualTo(Phase.Pending);
        assertThatThrownBy(() -> SettingsResolver.resolve(query.getSpec()))
                .hasMessageContainingAll("spec.output.mode", "spec.executors.cpu");
    }
}
