package dev.adaptivequery.coordinator.planning;

import static java.util.Objects.requireNonNull;

import dev.adaptivequery.coordinator.log.StageState;
import dev.adaptivequery.planner.QueryProgress;
import dev.adaptivequery.planner.stage.Stage;
import dev.adaptivequery.planner.stage.StageStatistics;
import dev.adaptivequery.shuffle.StageIndex;
import java.util.Optional;
import java.util.function.IntFunction;

/** The planner's view of the stages in the log. */
record LoggedProgress(IntFunction<StageState> stagesById) implements QueryProgress {
    @Override
    public Stage getStage(int stageId) {
        return stagesById.apply(stageId).stage();
    }

    @Override
    public Optional<StageStatistics> findStatistics(int stageId) {
        return Optional.ofNullable(stagesById.apply(stageId).statistics());
    }

    StageIndex getIndex(int stageId) {
        return requireNonNull(stagesById.apply(stageId).index(), () -> "Stage " + stageId + " has no block index");
    }
}
