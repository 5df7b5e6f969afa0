package dev.adaptivequery.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.adaptivequery.cli.Main;
import dev.adaptivequery.e2e.harness.Cluster;
import dev.adaptivequery.storage.StoreConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A command that reaches the cluster and its MinIO as a user's shell would. */
final class AqProcess {
    private final Process process;
    private final Path stdoutFile;
    private final Path stderrFile;

    AqProcess(Cluster cluster, Path directory, Map<String, String> environment, List<String> commandLine)
            throws IOException {
        stdoutFile = Files.createTempFile(directory, "out", ".txt");
        stderrFile = Files.createTempFile(directory, "err", ".txt");
        ProcessBuilder builder = new ProcessBuilder(commandLine)
                .directory(directory.toFile())
                .redirectOutput(stdoutFile.toFile())
                .redirectError(stderrFile.toFile());
        StoreConfig store = cluster.getStoreConfig();
        builder.environment()
                .putAll(Map.of(
                        "KUBECONFIG", cluster.getKubeconfig().toString(),
                        "AWS_ENDPOINT_URL", store.endpoint(),
                        "AWS_ACCESS_KEY_ID", store.credentials().accessKey(),
                        "AWS_SECRET_ACCESS_KEY", store.credentials().secretKey()));
        builder.environment().putAll(environment);
        process = builder.start();
    }

    /** aq from the classes under test. */
    static AqProcess start(Cluster cluster, Path directory, String... arguments) throws IOException {
        Stream<String> java = Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + directory,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName());
        return new AqProcess(
                cluster,
                directory,
                Map.of(),
                Stream.concat(java, Stream.of(arguments)).toList());
    }

    AqProcess assertExitCode(int expectedExitCode) {
        await("the end of aq").until(() -> !process.isAlive());
        assertThat(process.exitValue()).as(this::readStderr).isEqualTo(expectedExitCode);
        return this;
    }

    AqProcess awaitProgress(String text) {
        await(text).untilAsserted(() -> assertThat(readStderr()).contains(text));
        return this;
    }

    /** SIGTERM, which the JVM treats as it does Ctrl-C. */
    AqProcess terminate() {
        process.destroy();
        return assertExitCode(143);
    }

    String readStdout() {
        return readFile(stdoutFile);
    }

    String readStderr() {
        return readFile(stderrFile);
    }

    private static String readFile(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
