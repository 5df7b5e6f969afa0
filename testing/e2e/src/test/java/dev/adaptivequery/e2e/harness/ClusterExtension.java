package dev.adaptivequery.e2e.harness;

import java.util.Locale;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Provides the suite's installation to a test, and resets it afterwards. */
public final class ClusterExtension implements BeforeEachCallback, AfterEachCallback {
    private Installation installation;
    private String testName;
    private int queryCount;

    @Override
    public void beforeEach(ExtensionContext context) {
        installation = context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .computeIfAbsent(Installation.class, _ -> createInstallation(), Installation.class);
        testName = context.getRequiredTestMethod()
                .getName()
                .replaceAll("[A-Z]", "-$0")
                .toLowerCase(Locale.ROOT);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (context.getExecutionException().isPresent()) {
            System.out.println(installation.runKubectl("describe", "aq").output());
            System.out.println(installation
                    .runKubectl(
                            "logs",
                            "--namespace=" + Installation.RELEASE,
                            "--tail=40",
                            "deploy/" + Installation.RELEASE)
                    .output());
        }
        installation.resetNamespaces();
    }

    public Installation getInstallation() {
        return installation;
    }

    public StoreProxy getProxy() {
        return installation.getProxy();
    }

    public Containers getContainers() {
        return new Containers(installation.getCluster());
    }

    /** Applies the {@link SalesDataset} query, with each YAML override merged into its spec. */
    public AppliedQuery applyQuery(String... overrides) {
        return applyQueryIn(Installation.NAMESPACE, overrides);
    }

    public AppliedQuery applyQueryIn(String namespace, String... overrides) {
        return AppliedQuery.applyManifest(
                installation, AppliedQuery.buildManifest(namespace, generateName(), overrides));
    }

    private synchronized String generateName() {
        return testName + "-" + ++queryCount;
    }

    private static Installation createInstallation() {
        try {
            return new Installation(
                    switch (System.getProperty("e2e.cluster", "")) {
                        case "local" -> new LocalCluster();
                        case "k3s" -> new K3sCluster();
                        default -> throw new IllegalArgumentException("Set e2e.cluster to local or k3s");
                    });
        } catch (Exception e) {
            throw new IllegalStateException("Could not prepare the cluster", e);
        }
    }
}
