package dev.adaptivequery.coordinator.submission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.api.settings.SettingsResolver;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.types.QueryFailure;
import java.nio.file.Path;
import java.util.EnumSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryDefinitionsTest {
    private static final Location WAREHOUSE = Location.s3("default", "s3://lake/warehouse/");

    @ParameterizedTest
    @CsvSource({
        "data/orders/, s3://lake/warehouse/data/orders/",
        "./data//*.csv, s3://lake/warehouse/data/*.csv",
        "../other/a b+c.csv, s3://lake/other/a b+c.csv",
        "s3a://elsewhere/x/../y, s3://elsewhere/x/../y"
    })
    void resolvesPathsInACluster(String path, String expected) {
        assertThat(QueryDefinitions.resolvePath("The path", path, "default", WAREHOUSE))
                .hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource({"data/*.csv, /home/me/data/*.csv", "../x, /home/x", "/data/x, /data/x"})
    void resolvesLocalPaths(String path, String expected) {
        assertThat(QueryDefinitions.resolvePath("The path", path, "default", Location.local(Path.of("/home/me"))))
                .isEqualTo(Location.local(Path.of(expected)));
    }

    @ParameterizedTest
    @CsvSource({
        "/data/x, default, local path",
        "gs://bucket/x, default, neither s3://",
        "s3:/bucket/x, default, neither s3://",
        "s3://, default, s3://BUCKET/KEY",
        "../../x, default, outside the warehouse",
        "x, archive, not in store archive"
    })
    void explainsWhyAPathIsRejected(String path, String store, String expectedMessage) {
        assertThatThrownBy(() -> QueryDefinitions.resolvePath("The path", path, store, WAREHOUSE))
                .isInstanceOf(QueryFailure.class)
                .hasMessageContainingAll(path, expectedMessage);
    }

    @Test
    void aRelativePathNeedsAWarehouse() {
        assertThatThrownBy(() -> QueryDefinitions.resolvePath("The path", "x", "default", null))
                .hasMessageContaining("no warehouse");
    }

    @Test
    void mapsEveryRuleOfTheSpecToAPlannerRule() {
        QuerySettings settings = SettingsResolver.resolve(AdaptiveQuerySpec.parse(
                "{sql: SELECT 1, output: {previewRows: 1}, adaptive: {skewJoin: {enabled: false}}}"));

        assertThat(QueryDefinitions.createPlannerSettings(settings).rules())
                .isEqualTo(EnumSet.complementOf(EnumSet.of(AdaptiveRule.SplitSkewedJoin)));
    }
}
