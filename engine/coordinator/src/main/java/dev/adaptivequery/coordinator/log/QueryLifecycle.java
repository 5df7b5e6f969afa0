package dev.adaptivequery.coordinator.log;

import dev.adaptivequery.protocol.IntermediateResult;
import java.util.List;

/**
 * How far a query has progressed according to its log.
 *
 * <pre>
 * Pending -> Planning -> Running -> Committing -> Ended
 *               ^-----------'  after an intermediate result, or a restart for an upgrade
 * </pre>
 *
 * A failure leads from any state to {@link Ended}.
 */
public sealed interface QueryLifecycle {
    /** The log is empty. */
    record Pending() implements QueryLifecycle {}

    /** @param previousResults the result of each earlier planning step */
    record Planning(List<IntermediateResult> previousResults) implements QueryLifecycle {
        public int getStepIndex() {
            return previousResults.size();
        }
    }

    record Running(LogEntry.Planned planned) implements QueryLifecycle {}

    /**
     * All results are staged. The commit needs no executor, and cannot be cancelled.
     *
     * @param results one for each output, in the same order
     */
    record Committing(LogEntry.Planned planned, List<LogEntry.ResultStaged> results) implements QueryLifecycle {}

    record Ended(LogEntry.Ended entry) implements QueryLifecycle {}
}
