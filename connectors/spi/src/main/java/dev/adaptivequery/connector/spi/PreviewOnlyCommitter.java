package dev.adaptivequery.connector.spi;

import dev.adaptivequery.storage.Location;
import java.util.Collection;
import java.util.Optional;

/** The committer of an output without a path. Its tasks upload no files, so it only merges their previews. */
public record PreviewOnlyCommitter(OutputTarget target) implements OutputCommitter {
    @Override
    public Optional<CommittedOutput> validateBeforeStart() {
        return Optional.empty();
    }

    @Override
    public void validateInputs(Collection<Location> inputFiles) {}

    @Override
    public CommittedOutput commit(CommitRequest request) {
        if (!request.properties().isEmpty()) {
            throw new IllegalArgumentException("An output without a path cannot store the commit properties "
                    + request.properties().keySet());
        }
        request.checkMinRows(target.minRows());
        return new CommittedOutput(
                request.getRowCount(),
                0,
                0,
                Preview.mergeTaskPreviews(request.successfulAttempts(), target.previewRows()),
                null);
    }

    @Override
    public void abort() {}
}
