package dev.adaptivequery.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.e2e.harness.AppliedQuery;
import dev.adaptivequery.e2e.harness.ClusterExtension;
import dev.adaptivequery.e2e.harness.Installation;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadInputTest {
    @RegisterExtension
    final ClusterExtension extension = new ClusterExtension();

    @BeforeEach
    void installChart() {
        extension.getInstallation().configureChart();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            executors: {memroy: 1Gi}       | spec.executors.memroy
            executors: {max: 0}            | spec.executors.max
            executors: {image: busybox}    | spec.executors.image
            output: {mode: Replace}        | spec.output.mode
            maxPartitionBytes: plenty      | spec.maxPartitionBytes
            """)
    void theApiServerRejectsInvalidFields(String override, String field) {
        ObjectNode manifest = AppliedQuery.buildManifest(Installation.NAMESPACE, "refused", override);

        assertThat(extension.getInstallation().applyManifest(manifest).assertFailure())
                .contains(field);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sql: SELECT 1 FORM sales WHERE 2                          | InvalidSql   | line 1
            sql: SELECT amont FROM sales                              | InvalidSql   | amont
            sql: DROP TABLE sales                                     | InvalidSql   | SELECT
            sql: SELECT region::INT FROM shops                        | QueryError   | source column region
            sql: SET spark.sql.adaptive.enabeld = true; SELECT 1      | InvalidSpec  | spark.sql.adaptive.enabled
            {sql: FROM t, tables: [{name: t, path: e2e/nowhere/}]}    | InvalidInput | e2e/nowhere
            {sql: FROM t, tables: [{name: t, path: "s3://nope/a/"}]}  | InvalidInput | bucket nope
            tables: [{name: sales, path: e2e/sales/, store: archive}] | InvalidSpec  | no store named archive
            output: {path: "s3://no-such-bucket/a/"}                  | InvalidInput | no-such-bucket
            output: {minRows: 1000}                                   | OutputRefused| minRows
            executors: {pod: {labels: {team: "not a label"}}}         | InvalidSpec  | not a label
            """)
    void failsWithoutRetries(String override, String reason, String cause) {
        AppliedQuery query = extension.applyQuery(override);

        assertThat(query.awaitFailure(reason)).containsIgnoringCase(cause);
        assertThat(AppliedQuery.countRetries(query.getStatus())).isZero();
        assertThat(query.awaitEvent("Failed")).containsIgnoringCase(cause);
    }

    @Test
    void aMissingSecretIsNamed() {
        extension
                .getInstallation()
                .runKubectl("delete", "secret", Installation.STORE_SECRET)
                .assertSuccess();

        assertThat(extension.applyQuery().awaitFailure("InvalidSpec"))
                .contains("no Secret " + Installation.STORE_SECRET);
    }

    @Test
    void wrongCredentialsAreRejectedAndNotShown() {
        extension.getInstallation().putCredentials(Installation.NAMESPACE, "not-the-password");
        AppliedQuery query = extension.applyQuery();

        query.awaitFailure("AccessDenied");
        assertThat(query.describeResource()).doesNotContain("not-the-password");
        query.delete();
        query.awaitDeletion();
    }
}
