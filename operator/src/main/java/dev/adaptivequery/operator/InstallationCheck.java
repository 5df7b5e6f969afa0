package dev.adaptivequery.operator;

import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.ResultStatus;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientTimeoutException;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The program that {@code helm test} runs. It submits a query with a shuffle to the namespace in its argument. */
public final class InstallationCheck {
    private static final String SPEC = """
            sql: SELECT count(*) AS digits, sum(n) AS numbers FROM (SELECT i % 10, count(*) AS n FROM range(1000) t(i) GROUP BY 1)
            output: {previewRows: 1}
            executors: {max: 1}
            ttlSecondsAfterFinished: 600
            """;
    private static final List<List<String>> EXPECTED_ROWS = List.of(List.of("10", "1000"));
    private static final int TIMEOUT_MINUTES = 4;

    private InstallationCheck() {}

    public static void main(String[] arguments) {
        AdaptiveQuery query = new AdaptiveQuery();
        query.setMetadata(new ObjectMetaBuilder()
                .withGenerateName("helm-test-")
                .withNamespace(arguments[0])
                .build());
        query.setSpec(AdaptiveQuerySpec.parse(SPEC));
        boolean correct;
        try (KubernetesClient client = new KubernetesClientBuilder().build()) {
            Resource<AdaptiveQuery> created =
                    client.resource(client.resource(query).create());
            AdaptiveQueryStatus status = awaitCompletion(created);
            created.delete();
            ResultStatus result = status.result();
            correct = result != null && EXPECTED_ROWS.equals(result.preview());
            System.out.println(
                    correct ? "The query returned the expected result." : status.phase() + ": " + status.message());
        }
        System.exit(correct ? 0 : 1);
    }

    private static AdaptiveQueryStatus awaitCompletion(Resource<AdaptiveQuery> query) {
        try {
            return query.waitUntilCondition(
                            current -> current != null
                                    && current.getStatus() != null
                                    && current.getStatus().phase().isFinished(),
                            TIMEOUT_MINUTES,
                            TimeUnit.MINUTES)
                    .getStatus();
        } catch (KubernetesClientTimeoutException _) {
            AdaptiveQueryStatus status = query.require().getStatus();
            return status != null
                    ? status
                    : AdaptiveQueryStatus.builder()
                            .message("The operator has not started the query.")
                            .build();
        }
    }
}
