package dev.adaptivequery.api.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.adaptivequery.api.schema.ResourcePart;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Toleration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@ResourcePart
public record PodOptions(
        @JsonPropertyDescription("The labels that are added to each executor pod.") @Nullable
        Map<String, String> labels,

        @JsonPropertyDescription("The annotations that are added to each executor pod.") @Nullable
        Map<String, String> annotations,

        @JsonPropertyDescription("The labels that a node must have to run an executor, as in a Pod spec.") @Nullable
        Map<String, String> nodeSelector,

        @JsonPropertyDescription("The node taints that the executor pods tolerate, as in a Pod spec.")
        @Size(max = 64)
        @Nullable
        List<Toleration> tolerations,

        @JsonPropertyDescription("The node affinity and pod affinity of the executor pods, as in a Pod spec.") @Nullable
        Affinity affinity,

        @JsonPropertyDescription("The name of the executor pods' PriorityClass.") @Size(max = 253) @Nullable
        String priorityClassName,

        @JsonPropertyDescription("The name of the scheduler that assigns the executor pods to nodes.")
        @Size(max = 253)
        @Nullable
        String schedulerName) {
    public static final PodOptions NONE = new PodOptions(null, null, null, null, null, null, null);
}
