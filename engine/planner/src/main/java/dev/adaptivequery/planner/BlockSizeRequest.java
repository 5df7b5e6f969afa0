package dev.adaptivequery.planner;

import dev.adaptivequery.planner.stage.PartitionSpec.BlockRange;
import java.util.List;

/**
 * Names the skewed or oversized partitions that a step splits between blocks. The caller reads their block sizes from
 * the shuffle index and repeats its call with them. A step that splits no partition makes no request.
 *
 * @param ranges the blocks of each such partition
 */
public record BlockSizeRequest(List<BlockRange> ranges) implements PlannerResponse {}
