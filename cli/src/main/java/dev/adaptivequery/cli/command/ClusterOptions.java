package dev.adaptivequery.cli.command;

import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.cli.exit.CliException;
import dev.adaptivequery.cli.remote.ClusterClient;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

final class ClusterOptions {
    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAMESPACE",
            description =
                    "The query's namespace. The default is the manifest's namespace, or else that of the context.")
    private @Nullable String namespace;

    @Option(
            names = "--context",
            paramLabel = "CONTEXT",
            description = "The kubeconfig context to use. The default is the current context.")
    private @Nullable String context;

    /** Accepts {@code NAME}, or {@code aq/NAME} as kubectl prints it. */
    AdaptiveQuery getQuery(String name) {
        try (ClusterClient cluster = ClusterClient.connect(context, namespace)) {
            AdaptiveQuery query = cluster.getQuery(name.replaceFirst("^(aq|adaptivequer[a-z.]+)/", ""));
            if (query.getStatus() == null) {
                query.setStatus(AdaptiveQueryStatus.builder().build());
            }
            return query;
        }
    }

    /** Sets the query's namespace from {@code -n}. As in kubectl, a different namespace in the manifest is an error. */
    void applyNamespace(AdaptiveQuery query) {
        String manifestNamespace = query.getMetadata().getNamespace();
        if (namespace != null
                && manifestNamespace != null
                && !manifestNamespace.isEmpty()
                && !manifestNamespace.equals(namespace)) {
            throw new CliException(
                    "the manifest is for namespace " + manifestNamespace + ", but -n specifies " + namespace);
        }
        if (manifestNamespace == null || manifestNamespace.isEmpty()) {
            query.getMetadata().setNamespace(namespace);
        }
    }

    ClusterClient connectFor(AdaptiveQuery query) {
        return ClusterClient.connect(context, query.getMetadata().getNamespace());
    }
}
