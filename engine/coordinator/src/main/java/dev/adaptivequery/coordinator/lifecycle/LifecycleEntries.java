package dev.adaptivequery.coordinator.lifecycle;

import static java.util.stream.Collectors.joining;

import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.connector.spi.CommittedOutput;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.coordinator.log.LogEntry;
import dev.adaptivequery.coordinator.log.QueryState;
import dev.adaptivequery.coordinator.log.StageMetrics;
import dev.adaptivequery.coordinator.submission.QueryDefinitions;
import dev.adaptivequery.coordinator.submission.QuerySubmission;
import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.protocol.ProtocolVersion;
import dev.adaptivequery.protocol.QueryDefinition;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.RedactableText;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Creates the log entries that start, restart and end a query, with the messages that users see. */
final class LifecycleEntries {
    private LifecycleEntries() {}

    static LogEntry.Started createStarted(QuerySubmission submission) {
        QuerySettings settings = submission.settings();
        return new LogEntry.Started(
                QueryDefinitions.createDefinition(submission),
                QueryDefinitions.createPlannerSettings(settings),
                submission.executorImage(),
                ProtocolVersion.CURRENT,
                settings.warnings().stream()
                        .map(warning -> new Decision("Settings", 0, warning))
                        .toList());
    }

    static LogEntry.Restarted createRestarted(QueryState state, QuerySubmission submission) {
        String message = "The query was started by another release (protocol version "
                + state.getExecutorTemplate().protocolVersion() + "; this release uses version "
                + ProtocolVersion.CURRENT + "), so it runs again from planning on executor image "
                + submission.executorImage() + ". It had not committed any output.";
        return new LogEntry.Restarted(
                ProtocolVersion.CURRENT, submission.executorImage(), new Decision("Upgrade", 0, message));
    }

    static LogEntry.Ended createExplainOnlySuccess() {
        return new LogEntry.Ended(
                null, RedactableText.ofSafe("Planned only, as explainOnly is set."), List.of(), Map.of());
    }

    /** @param commits one for each output of {@code query} */
    static LogEntry.Ended createSuccess(QueryDefinition query, List<CommittedOutput> commits) {
        String message = IntStream.range(0, commits.size())
                .mapToObj(index -> describeCommit(query.outputs().get(index), commits.get(index)))
                .collect(joining(" "));
        return new LogEntry.Ended(null, RedactableText.ofSafe(message), List.copyOf(commits), Map.of());
    }

    /** @param commits of the outputs that were committed before the failure */
    static LogEntry.Ended createFailure(
            QueryFailure cause, List<CommittedOutput> commits, Map<Integer, StageMetrics> runningStageMetrics) {
        return new LogEntry.Ended(cause.getReason(), cause.getText(), List.copyOf(commits), runningStageMetrics);
    }

    private static String describeCommit(OutputTarget output, CommittedOutput commit) {
        if (commit.skipMessage() != null) {
            return commit.skipMessage();
        }
        String rows = commit.rowCount() + (commit.rowCount() == 1 ? " row" : " rows");
        return output.directory() == null
                ? "The result has " + rows + "."
                : "Wrote " + rows + " to " + output.directory() + ".";
    }
}
