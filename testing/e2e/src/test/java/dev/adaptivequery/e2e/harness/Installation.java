package dev.adaptivequery.e2e.harness;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.storage.StoreConfig;
import dev.adaptivequery.storage.StoreRegistry;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.minio.BucketExistsArgs;
import io.minio.MakeBucketArgs;
import io.minio.MinioClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.awaitility.Awaitility;

/** The chart on a cluster, with its namespaces, Secrets and buckets. The whole suite shares one. */
public final class Installation implements AutoCloseable {
    public static final String RELEASE = "adaptive-query";
    public static final String NAMESPACE = "e2e";
    public static final String OTHER_NAMESPACE = "e2e-other";
    public static final String STORE_SECRET = "adaptive-query-s3";

    static final Duration WAIT_TIMEOUT = Duration.ofSeconds(Integer.getInteger("e2e.wait.seconds", 240));

    private static final Path VALUES = Path.of("testing/e2e/target/values.json");

    private final Cluster cluster;
    private final KubernetesClient client;
    private final StoreRegistry stores;
    private final StoreProxy proxy;
    private final StoreProxy privateProxy;
    private final SalesDataset sales;
    private List<String> installedSettings;

    Installation(Cluster cluster) throws Exception {
        this.cluster = cluster;
        Awaitility.setDefaultTimeout(WAIT_TIMEOUT);
        Awaitility.setDefaultPollDelay(Duration.ZERO);
        Awaitility.setDefaultPollInterval(Duration.ofMillis(200));
        Awaitility.pollInSameThread();
        client = new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(cluster.getKubeconfig().toFile()))
                .build();
        stores = StoreRegistry.s3(Map.of("default", cluster.getStoreConfig()));
        createBuckets(cluster.getStoreConfig());
        sales = new SalesDataset(getWarehouseBucket());

        InetAddress address = InetAddress.getByName(cluster.getTestHostAddress());
        HeldCertificate authority =
                new HeldCertificate.Builder().certificateAuthority(0).build();
        HeldCertificate certificate = new HeldCertificate.Builder()
                .signedBy(authority)
                .addSubjectAlternativeName(address.getHostAddress())
                .build();
        ServerSocket secured = new HandshakeCertificates.Builder()
                .heldCertificate(certificate)
                .build()
                .sslContext()
                .getServerSocketFactory()
                .createServerSocket(0, 100, address);
        proxy = new StoreProxy(
                new ServerSocket(0, 500, address), cluster.getStoreConfig().endpoint());
        privateProxy = new StoreProxy(secured, cluster.getStoreConfig().endpoint());
        writeValues(authority.certificatePem());
        Stream.of(RELEASE, NAMESPACE, OTHER_NAMESPACE).forEach(this::createNamespace);
        resetNamespaces();
    }

    public Cluster getCluster() {
        return cluster;
    }

    public KubernetesClient getClient() {
        return client;
    }

    /** Unless a test sets another endpoint, all of the default store's traffic goes through it. */
    public StoreProxy getProxy() {
        return proxy;
    }

    public Bucket getWarehouseBucket() {
        return new Bucket(stores.get("default"), "warehouse");
    }

    public Bucket getShuffleBucket() {
        return new Bucket(stores.get("default"), "shuffle");
    }

    public SalesDataset getSalesDataset() {
        return sales;
    }

    /** Installs or upgrades the chart, with the suite's values and these in the form of {@code --set}. */
    public void configureChart(String... settings) {
        if (!List.of(settings).equals(installedSettings)) {
            List<String> arguments = new ArrayList<>(List.of("--values", VALUES.toString()));
            Stream.of(settings).forEach(setting -> arguments.addAll(List.of("--set", setting)));
            installChart(arguments);
            installedSettings = List.of(settings);
        }
    }

    /** Returns the chart setting that bypasses the proxy. */
    public String getProxyBypassSetting() {
        return "stores.default.endpoint=" + cluster.getStoreEndpointForPods();
    }

    public CommandResult runKubectl(String... arguments) {
        return runTool("kubectl", "", NAMESPACE, Stream.of(arguments));
    }

    public CommandResult applyManifest(JsonNode manifest, String... options) {
        return runTool(
                "kubectl",
                manifest.toString(),
                manifest.at("/metadata/namespace").asText(NAMESPACE),
                Stream.concat(Stream.of("apply", "-f", "-"), Stream.of(options)));
    }

    public CommandResult runHelm(String... arguments) {
        return runTool("helm", "", RELEASE, Stream.of(arguments));
    }

    public void putCredentials(String namespace, String secretKey) {
        client.resource(new SecretBuilder()
                        .withNewMetadata()
                        .withName(STORE_SECRET)
                        .withNamespace(namespace)
                        .endMetadata()
                        .addToStringData(
                                "AWS_ACCESS_KEY_ID",
                                cluster.getStoreConfig().credentials().accessKey())
                        .addToStringData("AWS_SECRET_ACCESS_KEY", secretKey)
                        .build())
                .createOr(existing -> existing.update());
    }

    public List<Pod> listOperatorPods() {
        return client.pods()
                .inNamespace(RELEASE)
                .withLabel("app.kubernetes.io/component", "operator")
                .list()
                .getItems();
    }

    public Pod awaitOperatorPod() {
        return await("one running operator")
                .until(this::listOperatorPods, pods -> pods.size() == 1 && Containers.isRunning(pods.getFirst()))
                .getFirst();
    }

    public String readOperatorLog() {
        return client.pods().resource(awaitOperatorPod()).getLog();
    }

    /** Kills the operator without a shutdown. Its pod is replaced, to avoid the kubelet's restart backoff. */
    public void killOperator() {
        Pod pod = awaitOperatorPod();
        new Containers(cluster).killContainer(pod);
        client.resource(pod).withGracePeriod(0).delete();
    }

    /** Deletes the last test's queries, quotas and fault rules, and restores the credentials. */
    void resetNamespaces() {
        proxy.reset();
        for (String namespace : List.of(NAMESPACE, OTHER_NAMESPACE)) {
            putCredentials(namespace, cluster.getStoreConfig().credentials().secretKey());
            client.resourceQuotas().inNamespace(namespace).delete();
            if (installedSettings != null) {
                client.resources(AdaptiveQuery.class).inNamespace(namespace).delete();
                await("the deletion of all queries")
                        .until(() -> client.resources(AdaptiveQuery.class)
                                .inNamespace(namespace)
                                .list()
                                .getItems()
                                .isEmpty());
            }
        }
    }

    /** Leaves the release as {@code scripts/deploy-local} installs it. */
    @Override
    public void close() throws IOException {
        try (cluster;
                client;
                stores;
                sales;
                proxy;
                privateProxy) {
            installChart(List.of());
        }
    }

    private void installChart(List<String> arguments) {
        Stream<String> upgrade = Stream.of(
                "upgrade", "--install", RELEASE, "helm", "--wait", "--reset-values", "-f", "scripts/local-values.yaml");
        runTool("helm", "", RELEASE, Stream.concat(upgrade, arguments.stream())).assertSuccess();
    }

    private CommandResult runTool(String program, String input, String namespace, Stream<String> arguments) {
        Stream<String> start =
                Stream.of(program, "--kubeconfig=" + cluster.getKubeconfig(), "--namespace=" + namespace);
        return CommandResult.run(input, Stream.concat(start, arguments).toList());
    }

    private void writeValues(String authority) throws IOException {
        String secured = "https://" + privateProxy.getAddress();
        Map<String, Object> values = Map.of(
                "watchedNamespaces", List.of(NAMESPACE, OTHER_NAMESPACE),
                "defaults", Map.of("executors", Map.of("max", 2, "memory", "1Gi")),
                "stores",
                        Map.of(
                                "default", Map.of("endpoint", "http://" + proxy.getAddress()),
                                "untrusted", Map.of("endpoint", secured, "secretName", STORE_SECRET),
                                "private",
                                        Map.of(
                                                "endpoint", secured,
                                                "secretName", STORE_SECRET,
                                                "caCertificate", authority)));
        Files.writeString(VALUES, client.getKubernetesSerialization().asJson(values));
    }

    private void createNamespace(String name) {
        client.resource(new NamespaceBuilder()
                        .withNewMetadata()
                        .withName(name)
                        .addToLabels("pod-security.kubernetes.io/enforce", "restricted")
                        .endMetadata()
                        .build())
                .serverSideApply();
    }

    private static void createBuckets(StoreConfig store) throws Exception {
        try (MinioClient minio = MinioClient.builder()
                .endpoint(store.endpoint())
                .credentials(
                        store.credentials().accessKey(), store.credentials().secretKey())
                .build()) {
            for (String bucket : List.of("warehouse", "shuffle")) {
                if (!minio.bucketExists(
                        BucketExistsArgs.builder().bucket(bucket).build())) {
                    minio.makeBucket(MakeBucketArgs.builder().bucket(bucket).build());
                }
            }
        }
    }
}
