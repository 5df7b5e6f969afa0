package dev.adaptivequery.coordinator.execution;

import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.coordinator.executor.ExecutorRegistry;
import dev.adaptivequery.coordinator.log.LogEntry;
import dev.adaptivequery.coordinator.log.QueryLog;
import dev.adaptivequery.coordinator.log.QueryState;
import dev.adaptivequery.coordinator.planning.QueryPlanning;
import dev.adaptivequery.coordinator.status.StatusReporter;
import dev.adaptivequery.coordinator.submission.QuerySubmission;
import dev.adaptivequery.protocol.QueryDefinition;

/** The components of a coordinator that outlive an epoch. */
public record QueryContext(
        QuerySubmission submission,
        QueryLog log,
        QueryPlanning planning,
        ExecutorRegistry executors,
        StatusReporter reporter,
        QueryOutputs outputs) {
    public QuerySettings getSettings() {
        return submission.settings();
    }

    public QueryState getState() {
        return log.getState();
    }

    public QueryDefinition getDefinition() {
        return getState().getStarted().orElseThrow().query();
    }

    /** Returns whether the query has {@code explainOnly} set and its plan is logged, so that no task remains. */
    public boolean isExplained() {
        return getSettings().explainOnly() && getState().getPlanned().isPresent();
    }

    public void appendEntry(LogEntry entry, long nowMillis) {
        log.append(entry, nowMillis);
        reporter.onEntryAppended(entry);
    }
}
