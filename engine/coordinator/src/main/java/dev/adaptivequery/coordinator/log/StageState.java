package dev.adaptivequery.coordinator.log;

import dev.adaptivequery.api.status.StageStatus.State;
import dev.adaptivequery.planner.stage.Stage;
import dev.adaptivequery.planner.stage.StageStatistics;
import dev.adaptivequery.shuffle.StageIndex;
import org.jspecify.annotations.Nullable;

/**
 * The logged state of a stage.
 *
 * @param statistics null unless the stage has succeeded
 * @param index null unless the stage has succeeded and writes a shuffle
 */
public record StageState(
        Stage stage,
        State phase,
        StageMetrics metrics,
        @Nullable StageStatistics statistics,
        @Nullable StageIndex index) {}
