package dev.adaptivequery.operator;

import dev.adaptivequery.api.validation.InvalidSpecException;
import dev.adaptivequery.operator.config.OperatorConfig;
import dev.adaptivequery.operator.monitoring.MonitoringServer;
import dev.adaptivequery.operator.monitoring.OperatorMetrics;
import dev.adaptivequery.operator.pods.ExecutorSlots;
import dev.adaptivequery.operator.pods.KubernetesPodApi;
import dev.adaptivequery.operator.pods.PodPoolContext;
import dev.adaptivequery.operator.query.OperatorContext;
import dev.adaptivequery.operator.query.QueryReconciler;
import dev.adaptivequery.operator.query.QueryRunRegistry;
import dev.adaptivequery.operator.rpc.ExecutorServer;
import dev.adaptivequery.operator.rpc.OperatorIdentity;
import dev.adaptivequery.protocol.RedactedException;
import dev.adaptivequery.types.Json;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.javaoperatorsdk.operator.Operator;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operator's entry point. Its argument is the directory with {@code config.json} and the TLS Secret's files. */
public final class OperatorMain {
    private static final Logger LOG = LoggerFactory.getLogger(OperatorMain.class);

    private OperatorMain() {}

    public static void main(String[] arguments) {
        Thread.setDefaultUncaughtExceptionHandler(
                (_, thrown) -> LOG.error("Uncaught exception", RedactedException.of(thrown)));
        try {
            startOperator(Path.of(arguments[0]));
            return;
        } catch (InvalidSpecException e) {
            LOG.error("The chart's defaults are invalid: {}", e.getMessage());
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            LOG.error("The operator cannot start", e);
        }
        System.exit(1);
    }

    private static void startOperator(Path configDirectory) throws IOException, GeneralSecurityException {
        OperatorConfig config =
                Json.read(Files.readAllBytes(configDirectory.resolve("config.json")), OperatorConfig.class);
        KubernetesClient client = new KubernetesClientBuilder().build();
        ExecutorService threadPool = Executors.newVirtualThreadPerTaskExecutor();
        OperatorIdentity identity = new OperatorIdentity(configDirectory);
        OperatorMetrics metrics = new OperatorMetrics();
        KubernetesPodApi podApi = new KubernetesPodApi(client, config.watchedNamespaces());
        ExecutorSlots slots = new ExecutorSlots(config.executors().maxTotal(), podApi::countActivePodsExcept);
        PodPoolContext pods = PodPoolContext.of(podApi, slots, threadPool);
        QueryRunRegistry runs =
                new QueryRunRegistry(client, new OperatorContext(config, identity, pods, metrics, threadPool));
        metrics.registerGauges(runs::listPhases, podApi::countActivePods);
        ExecutorServer server = new ExecutorServer(
                new InetSocketAddress(OperatorConfig.GRPC_PORT),
                identity,
                runs::findReceiver,
                Executors.newSingleThreadScheduledExecutor());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            runs.detachAll();
            server.close();
        }));

        Operator operator =
                new Operator(options -> options.withKubernetesClient(client).withExecutorService(threadPool));
        QueryReconciler reconciler = new QueryReconciler(runs, config);
        operator.register(reconciler, reconciler::configureController);
        operator.start();
        MonitoringServer.start(OperatorConfig.MONITORING_PORT, metrics, podApi::isRunning);
        LOG.info("Watching queries in {}", config.watchedNamespaces());
    }
}
