package dev.adaptivequery.planner.stage;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.planner.plan.Partitioning;
import dev.adaptivequery.types.Column;
import java.util.List;

/**
 * Writes a stage's rows to shuffle storage.
 *
 * @param maxBlockBytes the maximum size that one shuffle block should have
 * @param rowBytes the estimated size of a row
 */
public record ShuffleSink(
        @JsonProperty("columns") List<Column> columns,
        @JsonProperty("partitioning") Partitioning partitioning,
        @JsonProperty("blockBytes") long maxBlockBytes,
        @JsonProperty("rowBytes") long rowBytes)
        implements Sink {}
