package dev.adaptivequery.coordinator.planning;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import dev.adaptivequery.planner.stage.PartitionSpec;
import dev.adaptivequery.shuffle.BlockIndexReader;
import dev.adaptivequery.shuffle.QueryLayout;
import dev.adaptivequery.shuffle.StageIndex;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.storage.Transfers;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** Reads the sizes of shuffle blocks from the block indexes of finished stages. */
record BlockSizeLoader(StoreRegistry stores, QueryLayout layout) {
    /** Returns the stored size of each block in each range. */
    Map<PartitionSpec.BlockRange, List<Long>> loadBlockSizes(
            List<PartitionSpec.BlockRange> ranges, IntFunction<StageIndex> indexesByStageId) {
        return ImmutableMap.copyOf(Transfers.mapInParallel(
                ImmutableSet.copyOf(ranges).asList(),
                range -> Map.entry(range, readBlockSizes(indexesByStageId.apply(range.stageId()), range))));
    }

    private List<Long> readBlockSizes(StageIndex index, PartitionSpec.BlockRange range) {
        return new BlockIndexReader(stores, layout, index)
                .findEntries(range).stream().map(entry -> (long) entry.length()).toList();
    }
}
