package dev.adaptivequery.coordinator.execution;

import dev.adaptivequery.connector.spi.CommitRequest;
import dev.adaptivequery.connector.spi.CommittedOutput;
import dev.adaptivequery.connector.spi.OutputCommitter;
import dev.adaptivequery.connector.spi.OutputCommitterFactory;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.coordinator.log.LogEntry;
import dev.adaptivequery.coordinator.log.QueryLifecycle;
import dev.adaptivequery.coordinator.submission.QuerySubmission;
import dev.adaptivequery.protocol.PlanResult;
import dev.adaptivequery.protocol.QueryDefinition;
import dev.adaptivequery.storage.Location;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Validates, commits and aborts all outputs of a query through the connector SPI. Every method blocks. */
public final class QueryOutputs {
    private final QuerySubmission submission;
    private final OutputCommitterFactory committerFactory;

    public QueryOutputs(QuerySubmission submission, OutputCommitterFactory committerFactory) {
        this.submission = submission;
        this.committerFactory = committerFactory;
    }

    /** Returns one commit for each output if all idempotency keys are already committed, so the query need not run. */
    public Optional<List<CommittedOutput>> validateBeforeStart(QueryDefinition query) {
        List<CommittedOutput> previousCommits = query.outputs().stream()
                .flatMap(output -> createCommitter(output).validateBeforeStart().stream())
                .toList();
        return previousCommits.size() == query.outputs().size() ? Optional.of(previousCommits) : Optional.empty();
    }

    void validateInputs(QueryDefinition query, List<Location> inputFiles) {
        query.outputs().forEach(output -> createCommitter(output).validateInputs(inputFiles));
    }

    /** Commits the outputs in order. Each commit is idempotent, so recovery repeats the whole sequence. */
    public void commitResults(
            QueryDefinition query, QueryLifecycle.Committing committing, Consumer<CommittedOutput> onCommitted) {
        PlanResult plan = committing.planned().result();
        for (LogEntry.ResultStaged result : committing.results()) {
            onCommitted.accept(createCommitter(query.outputs().get(result.resultIndex()))
                    .commit(new CommitRequest(
                            result.writtenFiles(),
                            plan.inputFiles(),
                            plan.getWritePlan(result.resultIndex()),
                            Map.of())));
        }
    }

    /** Deletes the staged files of every output, even if that fails for one. Committed data is not affected. */
    public void abortOutputs(QueryDefinition query) {
        RuntimeException firstError = null;
        for (OutputTarget output : query.outputs()) {
            try {
                createCommitter(output).abort();
            } catch (RuntimeException e) {
                firstError = firstError == null ? e : firstError;
            }
        }
        if (firstError != null) {
            throw firstError;
        }
    }

    private OutputCommitter createCommitter(OutputTarget output) {
        return committerFactory.createCommitter(output, submission.stores(), submission.shuffleRoot());
    }
}
