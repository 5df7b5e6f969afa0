package dev.adaptivequery.connector.spi;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;

/** Gives the coordinator a committer for each output, so that it depends on no table format. */
@FunctionalInterface
public interface OutputCommitterFactory {
    /** @param shuffleRoot the shuffle storage of all queries, which an overwrite must not delete */
    OutputCommitter createCommitter(OutputTarget target, StoreRegistry stores, Location shuffleRoot);
}
