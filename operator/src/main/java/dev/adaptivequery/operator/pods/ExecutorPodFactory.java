package dev.adaptivequery.operator.pods;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.api.spec.PodOptions;
import dev.adaptivequery.api.validation.InvalidSpecException;
import dev.adaptivequery.coordinator.executor.ExecutorSpec;
import dev.adaptivequery.operator.config.OperatorConfig;
import dev.adaptivequery.types.Json;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Builds the desired pods of one query's executors, and the Secret with which they authenticate to the operator. */
public final class ExecutorPodFactory {
    static final String CONTAINER_NAME = "executor";
    static final String QUERY_UID_LABEL = AdaptiveQuery.GROUP + "/query-uid";

    private static final String QUERY_NAME_LABEL = AdaptiveQuery.GROUP + "/query";
    private static final String STAGE_LABEL = AdaptiveQuery.GROUP + "/stage";
    private static final String SPEC_ANNOTATION = AdaptiveQuery.GROUP + "/executor";
    private static final String SCRATCH_DIRECTORY = "/scratch";
    private static final String CREDENTIALS_DIRECTORY = "/credentials";
    private static final long MEBIBYTE = 1 << 20;

    /** Annotations with which a manifest could override a pod's AppArmor or seccomp profile. */
    private static final Pattern SECURITY_ANNOTATION = Pattern.compile("[^/]*security\\.[^/]*kubernetes\\.io/.*");

    private final ObjectMeta query;
    private final QuerySettings.Executors settings;
    private final OperatorConfig config;
    private final Map<String, String> credentials;

    /** @throws InvalidSpecException if {@code settings} has an annotation that changes the security profile */
    public ExecutorPodFactory(
            ObjectMeta query,
            QuerySettings.Executors settings,
            OperatorConfig config,
            String token,
            String caCertificate) {
        this.query = query;
        this.settings = settings;
        this.config = config;
        this.credentials = Map.of("token", token, "ca.crt", caCertificate);
        for (String key : copyOrEmpty(settings.pod().annotations()).keySet()) {
            if (SECURITY_ANNOTATION.matcher(key).matches()) {
                throw new InvalidSpecException(
                        "spec.executors.pod.annotations", key + " would change the pods' security profile");
            }
        }
    }

    /** Returns the spec in the pod's annotation, or empty if this query does not own the pod. */
    Optional<ExecutorSpec> getExecutorSpec(Pod pod) {
        return Optional.ofNullable(pod.getMetadata().getAnnotations().get(SPEC_ANNOTATION))
                .filter(spec -> pod.hasOwnerReferenceFor(query.getUid()))
                .map(spec -> Json.read(spec.getBytes(UTF_8), ExecutorSpec.class));
    }

    /** Returns a name of at most 63 characters that is stable across operator restarts. */
    String getResourceName(String suffix) {
        String prefix = Ascii.truncate(query.getName(), 36, "").replace('.', '-');
        return prefix + "-" + query.getUid().substring(0, 8) + "-" + suffix;
    }

    /** Returns the chart's current executor image. A resumed query may use another. */
    String getConfiguredImage() {
        return config.executors().image();
    }

    Secret buildSecret() {
        return new SecretBuilder()
                .withMetadata(buildMetadata(getSecretName(), Map.of(), Map.of()))
                .withImmutable(true)
                .withStringData(credentials)
                .build();
    }

    /** @param unresponsiveNodes nodes to avoid, because Kubernetes takes almost a minute to mark a node as not ready */
    Pod buildPod(ExecutorSpec executor, Set<String> unresponsiveNodes) {
        PodOptions options = settings.pod();
        Map<String, String> labels = copyOrEmpty(options.labels());
        labels.put("app.kubernetes.io/component", "executor");
        if (executor.stageId() != null) {
            labels.put(STAGE_LABEL, executor.stageId().toString());
        }
        Map<String, String> annotations = copyOrEmpty(options.annotations());
        annotations.put(SPEC_ANNOTATION, new String(Json.write(executor), UTF_8));
        Long scratchBytes = settings.scratchBytes();
        Quantity scratch = scratchBytes == null ? null : toQuantity(scratchBytes * executor.scratchFactor());
        return new PodBuilder()
                .withMetadata(buildMetadata(getResourceName(executor.id()), labels, annotations))
                .withNewSpec()
                .withContainers(buildContainer(executor, scratch))
                .withRestartPolicy("Never")
                // An executor has no state to save, because its tasks are retried.
                .withTerminationGracePeriodSeconds(1L)
                .withAutomountServiceAccountToken(false)
                .withEnableServiceLinks(false)
                .withNewSecurityContext()
                .withRunAsNonRoot(true)
                .withNewSeccompProfile(null, "RuntimeDefault")
                .endSecurityContext()
                .withImagePullSecrets(config.executors().pullSecrets().stream()
                        .map(LocalObjectReference::new)
                        .toList())
                .addNewVolume()
                .withName("scratch")
                .withNewEmptyDir()
                .withSizeLimit(scratch)
                .endEmptyDir()
                .endVolume()
                .addNewVolume()
                .withName("credentials")
                .withNewSecret()
                .withSecretName(getSecretName())
                .endSecret()
                .endVolume()
                .withNodeSelector(options.nodeSelector())
                .withTolerations(options.tolerations())
                .withAffinity(addNodeAntiAffinity(unresponsiveNodes, options.affinity()))
                .withPriorityClassName(options.priorityClassName())
                .withSchedulerName(options.schedulerName())
                .endSpec()
                .build();
    }

    private Container buildContainer(ExecutorSpec executor, @Nullable Quantity scratch) {
        Map<String, Quantity> resources = new HashMap<>(
                Map.of("cpu", new Quantity(settings.milliCpu() + "m"), "memory", toQuantity(executor.memoryBytes())));
        if (scratch != null) {
            resources.put("ephemeral-storage", scratch);
        }
        return new ContainerBuilder()
                .withName(CONTAINER_NAME)
                .withImage(executor.image())
                .withImagePullPolicy(config.executors().pullPolicy())
                .withEnv(List.of(
                        buildEnvVar("AQ_OPERATOR", config.host() + ":" + OperatorConfig.GRPC_PORT),
                        buildEnvVar("AQ_QUERY", query.getUid()),
                        buildEnvVar("AQ_EXECUTOR", executor.id()),
                        buildEnvVar("AQ_CREDENTIALS", CREDENTIALS_DIRECTORY),
                        buildEnvVar("AQ_SCRATCH", SCRATCH_DIRECTORY + "/tasks"),
                        buildEnvVar("AQ_THREADS", settings.getThreadCount()),
                        buildEnvVar("AQ_MEMORY_BYTES", executor.memoryBytes())))
                .withNewResources()
                .withRequests(resources)
                .withLimits(resources)
                .endResources()
                .withNewSecurityContext()
                .withAllowPrivilegeEscalation(false)
                .withReadOnlyRootFilesystem(true)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .endSecurityContext()
                .withTerminationMessagePolicy("FallbackToLogsOnError")
                .addNewVolumeMount()
                .withName("scratch")
                .withMountPath(SCRATCH_DIRECTORY)
                .endVolumeMount()
                .addNewVolumeMount()
                .withName("credentials")
                .withMountPath(CREDENTIALS_DIRECTORY)
                .withReadOnly(true)
                .endVolumeMount()
                .build();
    }

    private static @Nullable Affinity addNodeAntiAffinity(Set<String> nodes, @Nullable Affinity affinity) {
        if (nodes.isEmpty()) {
            return affinity;
        }
        return new AffinityBuilder(affinity)
                .editOrNewNodeAffinity()
                .addNewPreferredDuringSchedulingIgnoredDuringExecution()
                .withWeight(100)
                .withNewPreference()
                .withMatchFields(nodes.stream()
                        .map(node -> new NodeSelectorRequirement("metadata.name", "NotIn", List.of(node)))
                        .toList())
                .endPreference()
                .endPreferredDuringSchedulingIgnoredDuringExecution()
                .endNodeAffinity()
                .build();
    }

    /** The operator may create Secrets but not update them, so a new certificate needs a new name. */
    private String getSecretName() {
        String content = credentials.get("token") + credentials.get("ca.crt");
        return getResourceName(
                Hashing.sha256().hashString(content, UTF_8).toString().substring(0, 8));
    }

    private ObjectMeta buildMetadata(String name, Map<String, String> labels, Map<String, String> annotations) {
        return new ObjectMetaBuilder()
                .withName(name)
                .withNamespace(query.getNamespace())
                .addToLabels(labels)
                .addToLabels("app.kubernetes.io/name", "adaptive-query")
                .addToLabels(QUERY_UID_LABEL, query.getUid())
                .addToLabels(
                        QUERY_NAME_LABEL,
                        Ascii.truncate(query.getName(), 63, "").replaceFirst("[-.]+$", ""))
                .withAnnotations(annotations)
                .addNewOwnerReference()
                .withApiVersion(AdaptiveQuery.API_VERSION)
                .withKind(AdaptiveQuery.KIND)
                .withName(query.getName())
                .withUid(query.getUid())
                .withController(true)
                .endOwnerReference()
                .build();
    }

    private static Quantity toQuantity(long bytes) {
        return new Quantity(bytes % MEBIBYTE == 0 ? bytes / MEBIBYTE + "Mi" : Long.toString(bytes));
    }

    private static EnvVar buildEnvVar(String name, Object value) {
        return new EnvVar(name, value.toString(), null);
    }

    private static Map<String, String> copyOrEmpty(@Nullable Map<String, String> entries) {
        return new HashMap<>(requireNonNullElse(entries, Map.of()));
    }
}
