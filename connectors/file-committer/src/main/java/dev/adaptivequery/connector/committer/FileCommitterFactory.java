package dev.adaptivequery.connector.committer;

import dev.adaptivequery.connector.spi.OutputCommitter;
import dev.adaptivequery.connector.spi.OutputCommitterFactory;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.PreviewOnlyCommitter;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import java.time.Duration;

/**
 * Creates the committers of plain directories.
 *
 * @param ownerTimeout how long a committer waits for another query's pending commit before completing it itself
 * @param singleProcess whether a query ends with this process and is never resumed, so that a later process may delete the staged files of a killed one
 */
public record FileCommitterFactory(Duration ownerTimeout, boolean singleProcess) implements OutputCommitterFactory {
    public FileCommitterFactory() {
        this(CommitLog.DEFAULT_OWNER_TIMEOUT, false);
    }

    public static FileCommitterFactory forSingleProcess() {
        return new FileCommitterFactory(CommitLog.DEFAULT_OWNER_TIMEOUT, true);
    }

    @Override
    public OutputCommitter createCommitter(OutputTarget target, StoreRegistry stores, Location shuffleRoot) {
        Location root = target.directory();
        return root == null
                ? new PreviewOnlyCommitter(target)
                : new FileOutputCommitter(target, stores.get(root), new OutputDirectory(root), shuffleRoot, this);
    }
}
