package dev.adaptivequery.coordinator.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.planner.ImportedQuery;
import dev.adaptivequery.planner.plan.EmptyRelation;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.protocol.PlanResult;
import dev.adaptivequery.protocol.TaskOutcome;
import dev.adaptivequery.protocol.rpc.ExecutorMessage;
import dev.adaptivequery.protocol.rpc.Wire;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class DeepPlanTest {
    /** Each of the 1,000 levels that SQL may have can become several operators. */
    private static final int OPERATOR_COUNT = 5_000;

    @Test
    void operatorDecodesADeepPlanOnAVirtualThread() throws Exception {
        PlanNode node = new EmptyRelation(List.of());
        for (int index = 0; index < OPERATOR_COUNT; index++) {
            node = new Project(node, List.of());
        }
        PlanResult result =
                new PlanResult(new ImportedQuery(Plan.of(node, List.of()), List.of(), List.of()), List.of(), true);
        TaskOutcome sent = new TaskOutcome.Planned(new TaskAttempt(TaskAttempt.PLANNING_STAGE, 0, 1), "v1", result);

        ExecutorMessage message = callOnThread(Thread.ofPlatform().stackSize(64 << 20), () -> Wire.encodeOutcome(sent));
        TaskOutcome received = callOnThread(
                Thread.ofVirtual(), () -> Wire.decodeOutcome(message).orElseThrow());

        int projectCount = 0;
        node = ((TaskOutcome.Planned) received)
                .result()
                .query()
                .plan()
                .roots()
                .getFirst()
                .child();
        for (; node instanceof Project project; node = project.child()) {
            projectCount++;
        }
        assertThat(projectCount).isEqualTo(OPERATOR_COUNT);
    }

    private static <T> T callOnThread(Thread.Builder builder, Callable<T> callable) throws Exception {
        FutureTask<T> task = new FutureTask<>(callable);
        builder.start(task);
        return task.get();
    }
}
