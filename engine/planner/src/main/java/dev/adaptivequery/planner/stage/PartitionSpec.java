package dev.adaptivequery.planner.stage;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** The part of an input that one task reads. Ranges are half-open. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
@JsonSubTypes({
    @JsonSubTypes.Type(value = PartitionSpec.SplitRange.class, name = "Splits"),
    @JsonSubTypes.Type(value = PartitionSpec.BlockRange.class, name = "Blocks"),
    @JsonSubTypes.Type(value = PartitionSpec.MapRange.class, name = "Maps")
})
public sealed interface PartitionSpec {
    /**
     * A range of splits. Those that pass the input's runtime filters form {@code partCount} contiguous parts, of which
     * the task reads the one at {@code partIndex}.
     */
    record SplitRange(
            @JsonProperty("scan") int scanId,
            @JsonProperty("from") int from,
            @JsonProperty("to") int to,
            @JsonProperty("part") int partIndex,
            @JsonProperty("parts") int partCount)
            implements PartitionSpec {
        public static SplitRange of(int scanId, int from, int to) {
            return new SplitRange(scanId, from, to, 0, 1);
        }
    }

    /** A range of a stage's blocks, indexed as described in {@link StageStatistics}. */
    record BlockRange(
            @JsonProperty("stage") int stageId,
            @JsonProperty("from") int from,
            @JsonProperty("to") int to) implements PartitionSpec {}

    /** The blocks that a range of map tasks wrote to a range of partitions. */
    record MapRange(
            @JsonProperty("stage") int stageId,
            @JsonProperty("fromMap") int fromMap,
            @JsonProperty("toMap") int toMap,
            @JsonProperty("fromPartition") int fromPartition,
            @JsonProperty("toPartition") int toPartition)
            implements PartitionSpec {}
}
