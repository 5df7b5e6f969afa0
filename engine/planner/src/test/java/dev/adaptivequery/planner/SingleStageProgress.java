package dev.adaptivequery.planner;

import dev.adaptivequery.planner.estimate.Estimate;
import dev.adaptivequery.planner.estimate.Estimator;
import dev.adaptivequery.planner.plan.Partitioning;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.stage.ShuffleSink;
import dev.adaptivequery.planner.stage.Sink;
import dev.adaptivequery.planner.stage.Stage;
import dev.adaptivequery.planner.stage.StageStatistics;
import dev.adaptivequery.types.ScanStatistics;
import java.util.List;
import java.util.Optional;

/** The progress of a query whose only stage, with id 1, writes one partition. */
public record SingleStageProgress(Stage stage, Optional<StageStatistics> statistics) implements QueryProgress {
    /** A running stage. */
    public static SingleStageProgress of(PlanNode plan, List<ScanStatistics> scans) {
        // The stage reads only tables, so its estimate needs no progress.
        Estimate estimate = new Estimator(scans, null, Plan.of(plan, plan.columns())).getEstimate(plan);
        Sink sink = new ShuffleSink(plan.columns(), Partitioning.SINGLE, 1, 1);
        return new SingleStageProgress(new Stage(1, plan, estimate, List.of(), sink), Optional.empty());
    }

    public SingleStageProgress finishStage(long rowCount, long rowBytes) {
        long bytes = rowCount * rowBytes;
        StageStatistics.Partition partition = new StageStatistics.Partition(rowCount, bytes, bytes, 1);
        return new SingleStageProgress(stage, Optional.of(new StageStatistics(1, List.of(partition), List.of())));
    }

    public StageRead createRead() {
        return new StageRead(stage.id(), stage.plan().columns(), Partitioning.SINGLE, false, "");
    }

    @Override
    public Stage getStage(int stageId) {
        return stage;
    }

    @Override
    public Optional<StageStatistics> findStatistics(int stageId) {
        return statistics;
    }
}
