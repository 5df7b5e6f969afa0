package dev.adaptivequery.coordinator.lifecycle;

import static dev.adaptivequery.coordinator.log.LogEntries.createFailure;
import static dev.adaptivequery.coordinator.log.LogEntries.createPlanned;
import static dev.adaptivequery.coordinator.log.LogEntries.createResultStaged;
import static dev.adaptivequery.coordinator.log.LogEntries.createStarted;
import static dev.adaptivequery.coordinator.log.LogEntries.replay;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.coordinator.log.LogEntry;
import dev.adaptivequery.coordinator.log.QueryState;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecoveryActionTest {
    private static final Map<String, QueryState> STATES = Map.of(
            "pending", QueryState.EMPTY,
            "running", replay(createStarted(1), createPlanned(0, 1)),
            "oldPlanning", replay(createStarted(1, 1)),
            "oldRunning", replay(createStarted(1, 1), createPlanned(0, 1)),
            "oldPartlyStaged", replay(createStarted(2, 1), createPlanned(0, 1, 2), createResultStaged(1, 0)),
            "oldCommitting", replay(createStarted(1, 1), createPlanned(0, 1), createResultStaged(1, 0)),
            "oldEnded", replay(createStarted(1, 1), createFailure("Failed")));

    @ParameterizedTest
    @CsvSource(textBlock = """
            pending,         none,                            START
            pending,         suspended,                       SUSPEND
            running,         none,                            RESUME
            running,         pendingEnd suspended,            LOG_PENDING_END
            running,         superseded pendingEnd,           ABANDON
            oldPlanning,     explainOnly,                     RESTART
            oldRunning,      none,                            RESTART
            oldRunning,      explainOnly,                     RESUME
            oldRunning,      suspended,                       SUSPEND
            oldRunning,      pendingEnd,                      LOG_PENDING_END
            oldPartlyStaged, none,                            RESTART
            oldCommitting,   pendingEnd suspended,            COMMIT
            oldCommitting,   superseded,                      ABANDON
            oldEnded,        superseded pendingEnd suspended, TERMINATE
            """)
    void selectsTheActionForEachState(String stateName, String conditions, RecoveryAction expected) {
        RecoveryAction actual = RecoveryAction.select(
                STATES.get(stateName),
                conditions.contains("superseded"),
                conditions.contains("pendingEnd"),
                conditions.contains("suspended"),
                conditions.contains("explainOnly"));

        assertThat(actual).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"running, 29, RESUME", "running, 30, FAIL_AT_RESUME_LIMIT", "oldCommitting, 30, COMMIT"})
    void limitsConsecutiveResumesExceptDuringACommit(String stateName, int resumeCount, RecoveryAction expected) {
        QueryState state = STATES.get(stateName);
        for (int i = 0; i < resumeCount; i++) {
            state = state.apply(new LogEntry.Resumed(), 0);
        }

        assertThat(RecoveryAction.select(state, false, false, false, false)).isEqualTo(expected);
    }
}
