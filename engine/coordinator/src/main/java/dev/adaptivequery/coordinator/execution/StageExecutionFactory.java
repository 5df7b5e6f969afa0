package dev.adaptivequery.coordinator.execution;

import static java.util.Objects.requireNonNull;

import dev.adaptivequery.connector.spi.WritePlan;
import dev.adaptivequery.coordinator.log.LogEntry;
import dev.adaptivequery.coordinator.log.QueryLifecycle;
import dev.adaptivequery.coordinator.scheduler.StageExecution;
import dev.adaptivequery.planner.stage.ResultSink;
import dev.adaptivequery.planner.stage.Stage;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.protocol.Instruction;
import dev.adaptivequery.shuffle.QueryLayout;
import dev.adaptivequery.shuffle.StageIndex;
import dev.adaptivequery.storage.Location;
import java.util.List;
import java.util.function.Function;

/** Creates the executions of stages, each with the instructions that its task attempts send to executors. */
record StageExecutionFactory(QueryContext context) {
    /** The task index of a planning attempt is the index of its step, so each step has its own manifest directory. */
    StageExecution createPlanningStage(QueryLifecycle.Planning planning) {
        QueryLayout layout = context.getDefinition().layout();
        return createStage(
                TaskAttempt.PLANNING_STAGE,
                planning.getStepIndex(),
                1,
                attempt -> new Instruction.Plan(attempt, layout.getScanDirectory(attempt), planning.previousResults()));
    }

    StageExecution createStage(Stage stage, LogEntry.Planned planned) {
        Location scanManifestDirectory = context.getDefinition().layout().getScanDirectory(planned.successfulAttempt());
        List<StageIndex> inputStages = stage.getInputStageIds().stream()
                .map(stageId ->
                        requireNonNull(context.getState().getStage(stageId).index()))
                .toList();
        WritePlan writePlan = stage.sink() instanceof ResultSink sink
                ? planned.result().getWritePlan(sink.resultIndex())
                : WritePlan.NONE;
        return createStage(
                stage.id(),
                0,
                stage.getTaskCount(),
                attempt -> new Instruction.Run(
                        attempt,
                        stage.getTask(attempt.taskIndex()),
                        scanManifestDirectory,
                        inputStages,
                        writePlan,
                        planned.result().finalStep()));
    }

    private StageExecution createStage(
            int stageId, int firstTaskIndex, int taskCount, Function<TaskAttempt, Instruction> instructionFactory) {
        return new StageExecution(
                stageId,
                firstTaskIndex,
                taskCount,
                context.getState().getTimeline().epoch(),
                context.getSettings().maxTaskAttempts(),
                instructionFactory,
                context.reporter()::onAttemptEnded);
    }
}
