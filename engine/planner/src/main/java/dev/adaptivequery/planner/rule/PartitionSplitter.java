package dev.adaptivequery.planner.rule;

import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.stage.PartitionSpec.BlockRange;
import dev.adaptivequery.planner.stage.TaskInput;
import java.util.ArrayList;
import java.util.List;

/** Splits one shuffle partition between its blocks into slices of about a target size. */
final class PartitionSplitter {
    /** A slice below this fraction of the target is merged with its neighbour. */
    private static final double SMALL_SLICE_FACTOR = 0.2;

    /** Two adjacent slices are merged if their sum is below this multiple of the target. */
    private static final double MERGED_SLICE_FACTOR = 1.2;

    private PartitionSplitter() {}

    static List<TaskInput> splitPartition(StageRead read, int partition, long targetBytes, RuleContext context) {
        BlockRange blocks = context.getBlockRange(read, IndexRange.of(partition));
        return context.requestBlockSizes(blocks)
                .map(blockSizes -> splitBlocks(blockSizes, targetBytes).stream()
                        .map(slice -> slice.shiftBy(blocks.from()))
                        .map(slice -> TaskInput.of(new BlockRange(read.stageId(), slice.from(), slice.to())))
                        .toList())
                .orElseGet(() -> List.of(TaskInput.of(blocks)));
    }

    static List<IndexRange> splitBlocks(List<Long> blockSizes, long targetBytes) {
        List<Integer> boundaries = new ArrayList<>();
        long previousBytes = 0;
        long currentBytes = 0;
        int start = 0;
        for (int index = 0; index <= blockSizes.size(); index++) {
            if (index == blockSizes.size() || (index > 0 && currentBytes + blockSizes.get(index) > targetBytes)) {
                boolean merges = !boundaries.isEmpty()
                        && (previousBytes + currentBytes < MERGED_SLICE_FACTOR * targetBytes
                                || Math.min(previousBytes, currentBytes) < SMALL_SLICE_FACTOR * targetBytes);
                previousBytes = merges ? previousBytes + currentBytes : currentBytes;
                if (!merges) {
                    boundaries.add(start);
                }
                start = index;
                currentBytes = 0;
            }
            currentBytes += index < blockSizes.size() ? blockSizes.get(index) : 0;
        }
        boundaries.add(blockSizes.size());
        return IndexRange.fromBoundaries(boundaries);
    }
}
