package dev.adaptivequery.api.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.api.spec.SpecJson;
import dev.adaptivequery.api.validation.InvalidSpecException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SetStatementsTest {
    private static QuerySettings resolveSettings(String sql, String... conf) {
        ObjectNode spec = SpecJson.toTree(AdaptiveQuerySpec.parse("{shufflePartitions: 2, output: {path: out}}"))
                .put("sql", sql);
        SettingOverrides overrides = new SettingOverrides();
        for (int index = 0; index < conf.length; index += 2) {
            overrides.set("--conf", conf[index], conf[index + 1]);
        }
        return SettingsResolver.resolve(SpecJson.toSpec(overrides.applyTo(spec)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SET spark.sql.shuffle.partitions = 7;",
                "set spark.sql.shuffle.partitions=7\r\n",
                "SET `spark.sql.shuffle.partitions` = '7' ; ",
                "SET shufflePartitions TO 7 -- why\n",
                "-- a comment;\n/* SET a = b; */ SET shufflePartitions = 1; SET shufflePartitions = 7;\n"
            })
    void setOverridesConfAndKeepsPositions(String lines) {
        String sql = lines + "SELECT 'SET a = b;'";

        QuerySettings settings = resolveSettings(sql, "spark.sql.shuffle.partitions", "3");

        assertThat(settings.shufflePartitions()).isEqualTo(7);
        assertThat(settings.sql())
                .hasSameSizeAs(sql)
                .hasLineCount((int) sql.lines().count())
                .endsWith("SELECT 'SET a = b;'")
                .doesNotContain("7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"RESET;", "RESET spark.sql.shuffle.partitions;", "reset\n"})
    void resetRestoresTheLowerPrecedenceValue(String reset) {
        String sql = "SET shufflePartitions = 7;\n" + reset + "SELECT 1";

        assertThat(resolveSettings(sql).shufflePartitions()).isEqualTo(2);
        assertThat(resolveSettings(sql, "shufflePartitions", "3").shufflePartitions())
                .isEqualTo(3);
    }

    @Test
    void acceptsSparkKeys() {
        QuerySettings settings = resolveSettings("""
                SET spark.sql.adaptive.autoBroadcastJoinThreshold = 30MB;
                SET spark.sql.autoBroadcastJoinThreshold = -1;
                SET spark.sql.adaptive.skewJoin.skewedPartitionFactor = 1.5;
                SET spark.databricks.optimizer.adaptive.enabled = FALSE;
                SET spark.sql.adaptive.logLevel = info;
                SET TIME ZONE 'Asia/Tokyo';
                SELECT 1""");

        assertThat(settings.adaptive().broadcastThreshold()).isEqualTo(30L << 20);
        assertThat(settings.adaptive().skewFactor()).isEqualTo(1.5);
        assertThat(settings.adaptive().rules()).isEmpty();
        assertThat(settings.timeZone()).isEqualTo("Asia/Tokyo");
        assertThat(settings.warnings()).singleElement().asString().startsWith("Ignored spark.sql.adaptive.logLevel");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SET spark.sql.shufle.partitions = 1;  | line 2: unknown setting spark.sql.shufle.partitions; the nearest is spark.sql.shuffle.partitions
            SET spark.sql.adaptive.enabled = 2;   | spark.sql.adaptive.enabled must be true or false
            SET enable_external_access = true;    | unknown setting enable_external_access
            SET output.path = elsewhere;          | SET cannot change output.path
            SET threads = 4;                      | threads is a DuckDB setting; set spec.executors.cpu in the manifest
            SET memory_limit = '8GB';             | set spec.executors.memory in the manifest
            SET;                                  | expected SET key = value
            """)
    void rejectsInvalidStatements(String line, String message) {
        assertThatThrownBy(() -> resolveSettings("\n" + line + "\nSELECT 1"))
                .isInstanceOf(InvalidSpecException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"preserve_insertion_order", "executors.maxx"})
    void suggestsNoKeyThatIsDissimilarOrNotSettable(String key) {
        assertThatThrownBy(() -> resolveSettings("SET " + key + " = 1; SELECT 1"))
                .hasMessageEndingWith("unknown setting " + key);
    }
}
