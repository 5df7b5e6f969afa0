package dev.adaptivequery.planner;

import dev.adaptivequery.planner.stage.Stage;
import dev.adaptivequery.planner.stage.StageStatistics;
import java.util.Optional;

/** An in-memory view of a query's launched stages and their statistics. Implementations must not do I/O. */
public interface QueryProgress {
    /** Returns a stage that an earlier step launched. */
    Stage getStage(int stageId);

    /** Returns the statistics of a shuffle stage, or empty while it is running. */
    Optional<StageStatistics> findStatistics(int stageId);
}
