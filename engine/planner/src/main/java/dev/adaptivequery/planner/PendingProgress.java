package dev.adaptivequery.planner;

import dev.adaptivequery.planner.stage.Stage;
import dev.adaptivequery.planner.stage.StageStatistics;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The progress of earlier steps, plus the stages that the current step launches. */
final class PendingProgress implements QueryProgress {
    private final QueryProgress delegate;
    private final Map<Integer, Stage> launchedStages = new HashMap<>();

    PendingProgress(QueryProgress delegate) {
        this.delegate = delegate;
    }

    void addLaunchedStage(Stage stage) {
        launchedStages.put(stage.id(), stage);
    }

    @Override
    public Stage getStage(int stageId) {
        Stage stage = launchedStages.get(stageId);
        return stage == null ? delegate.getStage(stageId) : stage;
    }

    /** A result stage never counts as a finished input, so no rule rewrites its root or launches it again. */
    @Override
    public Optional<StageStatistics> findStatistics(int stageId) {
        return launchedStages.containsKey(stageId) || delegate.getStage(stageId).writesResult()
                ? Optional.empty()
                : delegate.findStatistics(stageId);
    }
}
