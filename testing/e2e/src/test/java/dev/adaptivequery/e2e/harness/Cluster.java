package dev.adaptivequery.e2e.harness;

import dev.adaptivequery.storage.StoreConfig;
import java.nio.file.Path;
import java.util.List;

/** A Kubernetes cluster that has both images and a MinIO. */
public interface Cluster extends AutoCloseable {
    Path getKubeconfig();

    /** MinIO, as the tests reach it. */
    StoreConfig getStoreConfig();

    /** MinIO, as pods reach it. */
    String getStoreEndpointForPods();

    /** The address at which pods reach a server in the tests' own process. */
    String getTestHostAddress();

    /** Runs containerd's client on a node. */
    CommandResult runCtr(String node, List<String> arguments);

    /** Whether {@link #startNode} and {@link #killNode} work. */
    boolean canAddNodes();

    /** Returns the new node's name. */
    String startNode();

    void killNode(String node);

    @Override
    void close();
}
