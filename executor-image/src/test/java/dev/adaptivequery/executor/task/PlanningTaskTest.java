package dev.adaptivequery.executor.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.adaptivequery.connector.spi.OutputMode;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.protocol.Instruction;
import dev.adaptivequery.protocol.IntermediateResult;
import dev.adaptivequery.protocol.PlanResult;
import dev.adaptivequery.protocol.QueryDefinition;
import dev.adaptivequery.shuffle.QueryLayout;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.Cancellation;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanningTaskTest {
    @Test
    void pivotFailsOnlyIfAFileThatItReadsChangesBetweenSteps(@TempDir Path temporaryDirectory) throws IOException {
        Path directory = temporaryDirectory.toRealPath();
        Path table = directory.resolve("stock");
        writeItem(table.resolve("day=1/a.csv"), "apple");
        QueryLayout layout =
                new QueryLayout(Location.local(directory.resolve("shuffle")).asDirectory());
        QueryDefinition definition = new QueryDefinition(
                "PIVOT (FROM stock WHERE day = 1) ON item USING sum(units)",
                Map.of(),
                List.of(TableSource.of("stock", Location.local(table).asDirectory())),
                List.of(OutputTarget.ofParquet("query", null, OutputMode.APPEND, 1)),
                "UTC",
                1 << 20,
                layout);
        try (StoreRegistry stores = StoreRegistry.local();
                TaskRunner runner = new TaskRunner(definition, stores, directory.resolve("scratch"), 1, 1 << 30)) {
            PlanResult firstStep = planStep(runner, layout, List.of());
            List<IntermediateResult> values =
                    List.of(new IntermediateResult(List.of(List.of("apple")), firstStep.snapshot()));
            assertThat(firstStep.finalStep()).isFalse();

            writeItem(table.resolve("day=2/a.csv"), "pear");
            assertThat(planStep(runner, layout, values).query().getResultColumns(0))
                    .extracting(Column::name)
                    .containsExactly("day", "apple");

            writeItem(table.resolve("day=1/b.csv"), "pear");
            assertThatThrownBy(() -> planStep(runner, layout, values))
                    .isInstanceOfSatisfying(
                            QueryFailure.class,
                            failure -> assertThat(failure.getReason()).isEqualTo(FailureReason.InputChanged));
        }
    }

    private static PlanResult planStep(
            TaskRunner runner, QueryLayout layout, List<IntermediateResult> previousResults) {
        TaskAttempt attempt = new TaskAttempt(TaskAttempt.PLANNING_STAGE, previousResults.size(), 1);
        return runner.planQuery(
                new Instruction.Plan(attempt, layout.getScanDirectory(attempt), previousResults), new Cancellation());
    }

    private static void writeItem(Path file, String item) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, "item,units\n" + item + ",1\n");
    }
}
