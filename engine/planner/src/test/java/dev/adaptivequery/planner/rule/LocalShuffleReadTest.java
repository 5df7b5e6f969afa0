package dev.adaptivequery.planner.rule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.planner.stage.PartitionSpec;
import org.junit.jupiter.api.Test;

class LocalShuffleReadTest {
    @Test
    void assignsSeveralMapsToOneTask() {
        assertThat(LocalShuffleRead.computeMapRanges(1, 10, 8, 4))
                .map(slice -> slice.fromMap() + "-" + slice.toMap())
                .containsExactly("0-3", "3-6", "6-8", "8-10");
    }

    @Test
    void splitsEachMapAcrossSeveralTasks() {
        assertThat(LocalShuffleRead.computeMapRanges(1, 3, 8, 7))
                .hasSize(6)
                .startsWith(new PartitionSpec.MapRange(1, 0, 1, 0, 4), new PartitionSpec.MapRange(1, 0, 1, 4, 8));
    }
}
