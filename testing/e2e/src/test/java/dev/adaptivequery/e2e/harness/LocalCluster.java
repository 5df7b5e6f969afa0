package dev.adaptivequery.e2e.harness;

import dev.adaptivequery.storage.StoreConfig;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The cluster of {@code scripts/deploy-local}, in whose network {@code scripts/test-cluster} runs the tests. */
final class LocalCluster implements Cluster {
    private static final String EXTRA_NODE = "2";

    @Override
    public Path getKubeconfig() {
        return Path.of(getRequiredVariable("KUBECONFIG"));
    }

    @Override
    public StoreConfig getStoreConfig() {
        return new StoreConfig(
                getStoreEndpointForPods(),
                getRequiredVariable("AWS_REGION"),
                null,
                new StoreConfig.Credentials(
                        getRequiredVariable("AWS_ACCESS_KEY_ID"), getRequiredVariable("AWS_SECRET_ACCESS_KEY"), null));
    }

    @Override
    public String getStoreEndpointForPods() {
        return getRequiredVariable("AWS_ENDPOINT_URL");
    }

    @Override
    public String getTestHostAddress() {
        return getRequiredVariable("LOCAL_CLUSTER_ADDRESS");
    }

    @Override
    public CommandResult runCtr(String node, List<String> arguments) {
        return runScript(Stream.concat(Stream.of("ctr", getNodeNumber(node)), arguments.stream())
                .toArray(String[]::new));
    }

    @Override
    public boolean canAddNodes() {
        return true;
    }

    @Override
    public String startNode() {
        runScript("node-up", EXTRA_NODE).assertSuccess();
        runScript("load", "executor-image/target/jib-image.tar").assertSuccess();
        return "node-" + EXTRA_NODE;
    }

    @Override
    public void killNode(String node) {
        runScript("node-down", getNodeNumber(node)).assertSuccess();
    }

    @Override
    public void close() {
        // The cluster belongs to whoever started it.
    }

    private static String getNodeNumber(String node) {
        return node.substring("node-".length());
    }

    private static CommandResult runScript(String... arguments) {
        return CommandResult.run(
                "",
                Stream.concat(Stream.of("scripts/local-cluster"), Stream.of(arguments))
                        .toList());
    }

    private static String getRequiredVariable(String name) {
        return Objects.requireNonNull(System.getenv(name), name + " is not set; use scripts/test-cluster");
    }
}
