package dev.adaptivequery.e2e.harness;

import com.github.dockerjava.api.model.ContainerNetwork;
import dev.adaptivequery.storage.StoreConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.testcontainers.containers.Container;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.k3s.K3sContainer;
import org.testcontainers.utility.DockerImageName;
import org.testcontainers.utility.MountableFile;

/** K3s and MinIO in Docker on Linux, with the images of {@code scripts/build-local-images}. */
final class K3sCluster implements Cluster {
    private static final int S3_PORT = 9000;

    private final StoreConfig.Credentials credentials =
            new StoreConfig.Credentials("minio", UUID.randomUUID().toString(), null);
    private final K3sContainer k3s = new K3sContainer(DockerImageName.parse("rancher/k3s:v1.34.1-k3s1"));
    private final GenericContainer<?> minio = new GenericContainer<>(
                    System.getProperty("e2e.minio.image", "quay.io/minio/minio:RELEASE.2025-01-20T14-49-07Z"))
            .withCommand("server", "/data")
            .withEnv("MINIO_ROOT_USER", credentials.accessKey())
            .withEnv("MINIO_ROOT_PASSWORD", credentials.secretKey())
            .withEnv("MINIO_UPDATE", "off")
            .withExposedPorts(S3_PORT)
            .waitingFor(Wait.forHttp("/minio/health/ready"));
    private final Path kubeconfig = Path.of("testing/e2e/target/k3s.kubeconfig").toAbsolutePath();

    K3sCluster() {
        minio.start();
        k3s.start();
        for (String module : List.of("operator", "executor-image")) {
            String archive = "/tmp/" + module + ".tar";
            k3s.copyFileToContainer(MountableFile.forHostPath(module + "/target/jib-image.tar"), archive);
            runCtr("", List.of("images", "import", archive)).assertSuccess();
        }
        try {
            Files.writeString(kubeconfig, k3s.getKubeConfigYaml());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Path getKubeconfig() {
        return kubeconfig;
    }

    @Override
    public StoreConfig getStoreConfig() {
        return new StoreConfig(getStoreEndpointForPods(), "us-east-1", null, credentials);
    }

    @Override
    public String getStoreEndpointForPods() {
        return "http://" + getNetwork(minio).getIpAddress() + ":" + S3_PORT;
    }

    @Override
    public String getTestHostAddress() {
        return getNetwork(k3s).getGateway();
    }

    @Override
    public CommandResult runCtr(String node, List<String> arguments) {
        try {
            Container.ExecResult result =
                    k3s.execInContainer(Stream.concat(Stream.of("ctr", "--namespace", "k8s.io"), arguments.stream())
                            .toArray(String[]::new));
            return new CommandResult(arguments, result.getExitCode(), result.getStdout() + result.getStderr());
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public boolean canAddNodes() {
        return false;
    }

    @Override
    public String startNode() {
        throw new UnsupportedOperationException("K3s runs as one node");
    }

    @Override
    public void killNode(String node) {
        throw new UnsupportedOperationException("K3s runs as one node");
    }

    @Override
    public void close() {
        k3s.stop();
        minio.stop();
    }

    private static ContainerNetwork getNetwork(GenericContainer<?> container) {
        return container.getContainerInfo().getNetworkSettings().getNetworks().get("bridge");
    }
}
