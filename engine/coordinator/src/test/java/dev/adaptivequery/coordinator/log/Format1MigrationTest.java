package dev.adaptivequery.coordinator.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.adaptivequery.connector.spi.CommittedOutput;
import dev.adaptivequery.planner.plan.TableWrite;
import dev.adaptivequery.planner.stage.ResultSink;
import dev.adaptivequery.planner.stage.ShuffleSink;
import dev.adaptivequery.shuffle.QueryLayout;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.RedactableText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads the log that release 0.1.0 wrote for a query of four stages, of which the last writes the result. */
class Format1MigrationTest {
    private static final Path FIXTURE_DIRECTORY = Path.of("src/test/resources/format-1/log");
    private static final int ENTRY_COUNT = 7;

    @TempDir
    Path directory;

    private void copyEntries(int entryCount) throws IOException {
        Files.createDirectories(directory.resolve("log"));
        for (int index = 0; index < entryCount; index++) {
            Files.copy(FIXTURE_DIRECTORY.resolve(Integer.toString(index)), getEntryPath(index));
        }
    }

    private Path getEntryPath(int index) {
        return directory.resolve("log/" + index);
    }

    private QueryLog loadLog() {
        QueryLog log = new QueryLog(
                StoreRegistry.local(), new QueryLayout(Location.local(directory).asDirectory()), "test");
        log.load();
        return log;
    }

    @Test
    void aQueryHasProtocolVersion1OneOutputAndOneFinalPlanningStep() throws IOException {
        copyEntries(2);

        QueryState state = loadLog().getState();

        assertThat(state.getExecutorTemplate().protocolVersion()).isEqualTo(1);
        assertThat(state.getStarted().orElseThrow().query().outputs())
                .extracting(output -> output.directory().toString())
                .containsExactly("s3://warehouse/stored/");
        LogEntry.Planned planned = state.getPlanned().orElseThrow();
        assertThat(planned.stepIndex()).isZero();
        assertThat(planned.result().finalStep()).isTrue();
        assertThat(planned.result().query().getResultColumns(0))
                .extracting(Column::name)
                .containsExactly("id", "place");
    }

    @Test
    void laterPlansAndSinksWriteResult0() throws IOException {
        copyEntries(ENTRY_COUNT - 1);

        QueryState state = loadLog().getState();

        List<Column> columns = state.getPlanned().orElseThrow().result().query().getResultColumns(0);
        assertThat(state.getRemainingPlan().plan().roots())
                .extracting(TableWrite::resultIndex, TableWrite::resultColumns)
                .containsExactly(tuple(0, columns));
        assertThat(state.getStage(1).stage().sink()).isInstanceOf(ShuffleSink.class);
        assertThat(state.getStage(4).stage().sink()).isEqualTo(new ResultSink(0, columns));
        assertThat(state.getLifecycle()).isInstanceOf(QueryLifecycle.Committing.class);
    }

    @Test
    void aSuccessHasOneCommit() throws IOException {
        copyEntries(ENTRY_COUNT);

        assertThat(loadLog().getState().getEnded().orElseThrow().commits())
                .extracting(CommittedOutput::rowCount)
                .containsExactly(44L);
    }

    @Test
    void aFailureHasNoCommit() throws IOException {
        copyEntries(1);
        Files.writeString(getEntryPath(1), """
                {"format": 1, "writer": "a", "millis": 1, "entry":
                  {"@type": "Ended", "reason": "Cancelled", "message": "Cancelled.", "output": null, "unfinished": {}}}
                """);

        assertThat(loadLog().getState().getEnded())
                .contains(new LogEntry.Ended(
                        FailureReason.Cancelled, RedactableText.ofSafe("Cancelled."), List.of(), Map.of()));
    }

    @Test
    void aLogContinuesInFormat2WithoutRewritingEarlierEntries() throws IOException {
        copyEntries(3);

        loadLog().append(new LogEntry.Restarted(2, "executor:2", LogEntries.DECISION), 0);

        QueryState state = loadLog().getState();
        assertThat(state.getTimeline().entryCount()).isEqualTo(4);
        assertThat(state.getExecutorTemplate().protocolVersion()).isEqualTo(2);
        assertThat(getEntryPath(3)).content().startsWith("{\"format\":2,");
        for (int index = 0; index < 3; index++) {
            assertThat(getEntryPath(index)).hasSameBinaryContentAs(FIXTURE_DIRECTORY.resolve(Integer.toString(index)));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"format": 3, "entry": {"@type": "Resumed"}}             | it has format 3
            {"format": 1, "entry": {"@type": "Started"}}             | it is corrupt
            {"format": 1, "entry": {"@type": "Resumed", "extra": 1}} | it is corrupt
            """)
    void anUnreadableEntryIsRejectedByName(String json, String expectedReason) throws IOException {
        copyEntries(0);
        Files.writeString(getEntryPath(0), json);

        assertThatThrownBy(this::loadLog)
                .isInstanceOf(QueryFailure.class)
                .hasMessageContaining("log/0 cannot be read: " + expectedReason);
    }
}
