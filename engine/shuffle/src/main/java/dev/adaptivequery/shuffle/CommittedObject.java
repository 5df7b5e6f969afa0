package dev.adaptivequery.shuffle;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/**
 * A shuffle object that is committed in the query log. Its stage is not rerun, so a missing or corrupt object fails the
 * query.
 */
record CommittedObject(ObjectStore store, Location location) {
    interface RangeConsumer {
        void read(InputStream range) throws IOException;
    }

    void readRange(long offset, long length, RangeConsumer consumer) {
        try (InputStream range =
                length == 0 ? InputStream.nullInputStream() : store.read(location, offset, length, null)) {
            consumer.read(range);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (StorageException e) {
            throw switch (e.getKind()) {
                case MISSING_OBJECT, MISSING_BUCKET -> createDataLostFailure("is missing");
                case CHANGED -> createDataLostFailure("is shorter than it was written");
                case DENIED, INVALID, UNAVAILABLE -> e;
            };
        }
    }

    void verifyChecksum(int expectedChecksum, int actualChecksum) {
        if (expectedChecksum != actualChecksum) {
            throw createDataLostFailure("fails its checksum");
        }
    }

    private QueryFailure createDataLostFailure(String problem) {
        return QueryFailure.ofSafe(
                FailureReason.ShuffleDataLost, "The shuffle object " + location + " " + problem + ".");
    }
}
