package dev.adaptivequery.api.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.api.schema.Format;
import dev.adaptivequery.api.schema.ResourcePart;
import dev.adaptivequery.api.schema.ValueFormat;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

@ResourcePart
public record AdaptiveSpec(
        @JsonPropertyDescription("If false, the initial plan runs unchanged.") @Default("true") @Nullable
        Boolean enabled,

        @JsonPropertyDescription(
                "The target amount of shuffle data that one task reads when partitions are coalesced or split.")
        @Format(ValueFormat.SIZE)
        @Default("64Mi")
        @Nullable
        JsonNode advisoryPartitionSizeInBytes,

        @JsonPropertyDescription(
                "The maximum in-memory size of a join input that is broadcast to every task. With auto, the decision is based on cost and executor memory; -1 disables automatic broadcast.")
        @Format(ValueFormat.BROADCAST_THRESHOLD)
        @Default("auto")
        @Nullable
        JsonNode autoBroadcastJoinThreshold,

        @JsonPropertyDescription(
                "The settings for coalescing small shuffle partitions, so that one task reads several of them.")
        @Nullable
        CoalescePartitions coalescePartitions,

        @JsonPropertyDescription("The settings for splitting a skewed partition of a join across several tasks.")
        @Nullable
        SkewJoin skewJoin,

        @JsonPropertyDescription("If true, a skewed join is split even when that requires an extra shuffle.")
        @Default("false")
        @Nullable
        Boolean forceOptimizeSkewedJoin,

        @JsonPropertyDescription(
                "The settings for reading a shuffle by map task instead of by partition, after its join has been converted to a broadcast join.")
        @Nullable
        LocalShuffleReader localShuffleReader,

        @JsonPropertyDescription("The selection of adaptive rules.") @Nullable
        Optimizer optimizer) {

    @ResourcePart
    public record CoalescePartitions(
            @JsonPropertyDescription("If false, the CoalescePartitions rule is disabled.") @Default("true") @Nullable
            Boolean enabled,

            @JsonPropertyDescription(
                    "If true, coalescing keeps enough tasks to use every executor, even if the tasks are smaller than advisoryPartitionSizeInBytes.")
            @Default("true")
            @Nullable
            Boolean parallelismFirst,

            @JsonPropertyDescription("The minimum size of a coalesced partition.")
            @Format(ValueFormat.THRESHOLD)
            @Default("1Mi")
            @Nullable
            JsonNode minPartitionSize,

            @JsonPropertyDescription(
                    "The number of partitions of each shuffle before coalescing. It overrides shufflePartitions.")
            @Min(1)
            @Max(ValueFormat.MAX_PARTITION_COUNT)
            @Nullable
            Integer initialPartitionNum) {}

    @ResourcePart
    public record SkewJoin(
            @JsonPropertyDescription("If false, the SplitSkewedJoin rule is disabled.") @Default("true") @Nullable
            Boolean enabled,

            @JsonPropertyDescription(
                    "A partition is skewed if it is larger than this factor times the median partition size, and also larger than skewedPartitionThresholdInBytes.")
            @Min(0)
            @Max(1_000_000)
            @Default("5")
            @Nullable
            Double skewedPartitionFactor,

            @JsonPropertyDescription("A partition of this size or less is never treated as skewed.")
            @Format(ValueFormat.THRESHOLD)
            @Default("256Mi")
            @Nullable
            JsonNode skewedPartitionThresholdInBytes) {}

    @ResourcePart
    public record LocalShuffleReader(
            @JsonPropertyDescription("If false, the LocalShuffleRead rule is disabled.") @Default("true") @Nullable
            Boolean enabled) {}

    @ResourcePart
    public record Optimizer(
            @JsonPropertyDescription(
                    "The rules to disable: CoalescePartitions, SplitSkewedJoin, BroadcastJoin, PropagateEmptyRelation, LocalShuffleRead, RuntimeFilter, ReorderJoins or ExpandPartitions. The class names of the corresponding Spark rules are also accepted.")
            @Format(ValueFormat.NAME_LIST)
            @Nullable
            JsonNode excludedRules) {}
}
