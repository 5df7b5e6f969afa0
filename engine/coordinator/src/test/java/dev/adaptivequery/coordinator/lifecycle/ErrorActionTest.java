package dev.adaptivequery.coordinator.lifecycle;

import static dev.adaptivequery.coordinator.log.LogEntries.createFailure;
import static dev.adaptivequery.coordinator.log.LogEntries.createPlanned;
import static dev.adaptivequery.coordinator.log.LogEntries.createResultStaged;
import static dev.adaptivequery.coordinator.log.LogEntries.createStarted;
import static dev.adaptivequery.coordinator.log.LogEntries.replay;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.coordinator.log.QueryLog;
import dev.adaptivequery.coordinator.log.QueryState;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.types.RedactableText;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErrorActionTest {
    private static final CoordinatorState IDLE = new CoordinatorState.Idle(null);
    private static final Map<String, RuntimeException> ERRORS = Map.of(
            "outage", new StorageException(StorageException.Kind.UNAVAILABLE, "Timed out"),
            "denied", new StorageException(StorageException.Kind.DENIED, "Denied"),
            "conflict", new QueryLog.ConflictException(Location.s3("default", "s3://bucket/log/1")));

    /** The outage starts at time 0. */
    private static final Map<String, CoordinatorState> COORDINATOR_STATES = Map.of(
            "idle",
            IDLE,
            "failing",
            IDLE.withFailure(createFailure("Failed")),
            "waiting",
            IDLE.withOutage(0, RedactableText.ofSafe("Timed out")),
            "terminating",
            new CoordinatorState.Terminating());

    /** Has no entry for a log that was never read. */
    private static final Map<String, QueryState> QUERY_STATES = Map.of(
            "pending", QueryState.EMPTY,
            "running", replay(createStarted(1), createPlanned(0, 1)),
            "committing", replay(createStarted(1), createPlanned(0, 1), createResultStaged(1, 0)));

    @ParameterizedTest
    @CsvSource(textBlock = """
            # error, coordinator, query,      cancelled, minute, expected
            outage,   terminating, running,    false,  0, COMPLETE_EXCEPTIONALLY
            conflict, failing,     running,    false,  0, RELOAD_LOG
            outage,   idle,        unread,     false,  0, WAIT_FOR_STORAGE
            outage,   idle,        pending,    false,  0, FAIL_QUERY
            outage,   waiting,     pending,    false,  1, END_WITHOUT_LOGGING
            outage,   failing,     pending,    false,  0, WAIT_FOR_STORAGE
            outage,   waiting,     running,    false,  9, WAIT_FOR_STORAGE
            outage,   waiting,     running,    false, 10, END_WITHOUT_LOGGING
            outage,   waiting,     committing, false, 99, WAIT_FOR_STORAGE
            outage,   waiting,     committing, true,  10, END_WITHOUT_LOGGING
            denied,   waiting,     running,    false,  1, FAIL_QUERY
            denied,   failing,     running,    false,  0, END_WITHOUT_LOGGING
            denied,   idle,        committing, false,  0, END_WITHOUT_LOGGING
            """)
    void selectsTheActionForEachError(
            String error, String coordinator, String query, boolean cancelled, int minute, ErrorAction expected) {
        ErrorAction actual = ErrorAction.select(
                ERRORS.get(error),
                COORDINATOR_STATES.get(coordinator),
                QUERY_STATES.get(query),
                cancelled,
                minute * 60_000L);

        assertThat(actual).isEqualTo(expected);
    }
}
