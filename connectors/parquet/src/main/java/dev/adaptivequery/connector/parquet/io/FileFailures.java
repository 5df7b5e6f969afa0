package dev.adaptivequery.connector.parquet.io;

import com.google.common.io.ByteStreams;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.RedactableText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Converts errors in reading a file to failures that name the file. */
public final class FileFailures {
    private FileFailures() {}

    public static QueryFailure createInvalidInput(StoredObject file, String unsafeProblem) {
        return createInvalidInput(file, RedactableText.ofUnsafe(unsafeProblem));
    }

    public static QueryFailure createInvalidInput(StoredObject file, RedactableText problem) {
        return new QueryFailure(
                FailureReason.InvalidInput,
                RedactableText.ofSafe("Cannot read " + file.location() + ": ").append(problem));
    }

    public static QueryFailure createInputChanged(StoredObject file, boolean deleted) {
        return QueryFailure.ofSafe(
                FailureReason.InputChanged,
                file.location() + (deleted ? " was deleted" : " changed") + " while the query was running.");
    }

    /** The first line of DuckDB's message, without the error type. */
    public static String summarizeError(EngineException failure) {
        return String.valueOf(failure.getMessage())
                .lines()
                .findFirst()
                .orElse("")
                .replaceFirst("^([\\w ]*Error: )+", "");
    }

    /** Runs {@code read}, and reports a missing or modified {@code file} as {@code InputChanged}. */
    public static void runPinnedRead(StoredObject file, Runnable read) {
        try {
            read.run();
        } catch (StorageException e) {
            boolean deleted = e.getKind() == StorageException.Kind.MISSING_OBJECT;
            throw deleted || e.getKind() == StorageException.Kind.CHANGED ? createInputChanged(file, deleted) : e;
        }
    }

    public static byte[] readRange(ObjectStore store, StoredObject file, long offset, int length) {
        byte[] bytes = new byte[length];
        runPinnedRead(file, () -> {
            try (InputStream content = store.read(file.location(), offset, length, file.etag())) {
                ByteStreams.readFully(content, bytes);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        return bytes;
    }

    /** Returns false if {@code read} finds its file corrupt, archived or deleted. A storage outage is rethrown. */
    public static boolean isReadable(Runnable read) {
        try {
            read.run();
            return true;
        } catch (StorageException e) {
            if (e.getKind() == StorageException.Kind.UNAVAILABLE) {
                throw e;
            }
            return false;
        } catch (QueryFailure e) {
            if (!e.getReason().isUserError()) {
                throw e;
            }
            return false;
        }
    }
}
