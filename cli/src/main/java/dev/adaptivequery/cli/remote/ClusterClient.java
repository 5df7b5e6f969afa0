package dev.adaptivequery.cli.remote;

import com.google.common.base.Throwables;
import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.cli.exit.CliException;
import dev.adaptivequery.cli.exit.ExitCode;
import dev.adaptivequery.types.FailureReason;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A client for the queries in one namespace. Every failure is translated to a {@link CliException}. */
public final class ClusterClient implements AutoCloseable {
    /** With the client's default, a wrong server address is reported only after almost a minute. */
    private static final int MAX_REQUEST_RETRIES = 4;

    private static final Duration DELETION_TIMEOUT = Duration.ofMinutes(10);
    private static final Duration EVENT_POLL_TIMEOUT = Duration.ofSeconds(10);

    private final KubernetesClient client;
    private final String namespace;

    private record WatchEvent(AdaptiveQuery query, boolean deleted) {}

    private ClusterClient(KubernetesClient client, String namespace) {
        this.client = client;
        this.namespace = namespace;
    }

    /** A null context or namespace selects the kubeconfig's current one or, inside a pod, that of the pod. */
    public static ClusterClient connect(@Nullable String context, @Nullable String namespace) {
        Config config = translateKubeconfigErrors(() -> Config.autoConfigure(context));
        NamedContext currentContext = config.getCurrentContext();
        // The client would otherwise fall back to the current context, which may be another cluster.
        if (context != null && (currentContext == null || !context.equals(currentContext.getName()))) {
            throw new CliException("the kubeconfig has no context named " + context);
        }
        if (currentContext == null && System.getenv("KUBERNETES_SERVICE_HOST") == null) {
            throw new CliException(
                    ExitCode.CLUSTER_ERROR,
                    "no cluster is configured: set KUBECONFIG, or choose a context with --context");
        }
        config.setRequestRetryBackoffLimit(MAX_REQUEST_RETRIES);
        String effectiveNamespace =
                namespace != null ? namespace : Objects.requireNonNullElse(config.getNamespace(), "default");
        return new ClusterClient(
                translateKubeconfigErrors(
                        () -> new KubernetesClientBuilder().withConfig(config).build()),
                effectiveNamespace);
    }

    /** Omits the indented lines in which a parser error quotes the file, because they may contain a token. */
    private static <T> T translateKubeconfigErrors(Supplier<T> operation) {
        try {
            return operation.get();
        } catch (RuntimeException e) {
            String detail = String.valueOf(Throwables.getRootCause(e).getMessage())
                    .lines()
                    .filter(line -> !line.startsWith("  "))
                    .collect(Collectors.joining(" "));
            throw new CliException(ExitCode.CLUSTER_ERROR, "cannot use the kubeconfig: " + detail);
        }
    }

    public Optional<AdaptiveQuery> findQuery(String name) {
        return sendRequest(() -> Optional.ofNullable(getResource(name).get()));
    }

    public AdaptiveQuery getQuery(String name) {
        return findQuery(name)
                .orElseThrow(() -> new CliException(
                        ExitCode.NOT_FOUND, "there is no query named " + name + " in namespace " + namespace));
    }

    public AdaptiveQuery createQuery(AdaptiveQuery query) {
        return sendRequest(() -> client.resources(AdaptiveQuery.class)
                .inNamespace(namespace)
                .resource(query)
                .create());
    }

    /** Returns after the operator has finished its cleanup and the resource is deleted. */
    public void deleteQuery(AdaptiveQuery query) {
        sendRequest(() -> getResource(query.getMetadata().getName())
                .withTimeout(DELETION_TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                .delete());
    }

    /**
     * Passes each status to {@code statusListener} until the query finishes, and reconnects after connection failures.
     *
     * @param onMissingStatus runs once if no operator has written a status within {@link #EVENT_POLL_TIMEOUT}
     */
    public AdaptiveQuery watchQuery(
            AdaptiveQuery query, Consumer<AdaptiveQueryStatus> statusListener, Runnable onMissingStatus) {
        String name = query.getMetadata().getName();
        BlockingQueue<WatchEvent> events = new LinkedBlockingQueue<>();
        try (SharedIndexInformer<AdaptiveQuery> informer =
                sendRequest(() -> getResource(name).inform(createEventHandler(events)))) {
            if (informer.getStore().list().isEmpty()) {
                events.add(new WatchEvent(query, true));
            }
            boolean suppressMissingStatus = false;
            while (true) {
                WatchEvent event = events.poll(EVENT_POLL_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
                if (event == null) {
                    if (informer.stopped().toCompletableFuture().isDone()) {
                        throw new CliException(
                                ExitCode.CLUSTER_ERROR,
                                "the watch on " + name + " has stopped; the query may still be running");
                    }
                    if (!suppressMissingStatus) {
                        onMissingStatus.run();
                        suppressMissingStatus = true;
                    }
                    continue;
                }
                boolean sameUid = event.query()
                        .getMetadata()
                        .getUid()
                        .equals(query.getMetadata().getUid());
                AdaptiveQueryStatus status = event.query().getStatus();
                if (sameUid && status != null) {
                    suppressMissingStatus = true;
                    statusListener.accept(status);
                    if (status.phase().isFinished()) {
                        return event.query();
                    }
                }
                if (!sameUid || event.deleted()) {
                    throw new CliException(
                            ExitCode.of(FailureReason.Cancelled),
                            name + " was deleted before its final status was received");
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    @Override
    public void close() {
        client.close();
    }

    private static ResourceEventHandler<AdaptiveQuery> createEventHandler(BlockingQueue<WatchEvent> events) {
        return new ResourceEventHandler<>() {
            @Override
            public void onAdd(AdaptiveQuery query) {
                events.add(new WatchEvent(query, false));
            }

            @Override
            public void onUpdate(AdaptiveQuery previous, AdaptiveQuery query) {
                events.add(new WatchEvent(query, false));
            }

            @Override
            public void onDelete(AdaptiveQuery query, boolean finalStateUnknown) {
                events.add(new WatchEvent(query, true));
            }
        };
    }

    private Resource<AdaptiveQuery> getResource(String name) {
        if (!name.matches("[a-z0-9][-a-z0-9.]*")) {
            throw new CliException(name + " is not a valid query name; kubectl get aq lists them");
        }
        return client.resources(AdaptiveQuery.class).inNamespace(namespace).withName(name);
    }

    private <T> T sendRequest(Supplier<T> request) {
        try {
            return request.get();
        } catch (KubernetesClientException e) {
            Status status = e.getStatus();
            String message = status == null || status.getMessage() == null
                    ? Throwables.getRootCause(e).toString()
                    : status.getMessage();
            throw switch (e.getCode()) {
                case HttpURLConnection.HTTP_BAD_REQUEST, 422 -> new CliException(message);
                case HttpURLConnection.HTTP_CONFLICT -> new CliException(ExitCode.ALREADY_EXISTS, message);
                case HttpURLConnection.HTTP_NOT_FOUND ->
                    new CliException(
                            ExitCode.CLUSTER_ERROR,
                            message + "; is the chart installed, and does namespace " + namespace + " exist?");
                default ->
                    new CliException(
                            ExitCode.CLUSTER_ERROR, "the request to " + client.getMasterUrl() + " failed: " + message);
            };
        }
    }
}
