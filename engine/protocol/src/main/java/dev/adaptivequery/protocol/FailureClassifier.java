package dev.adaptivequery.protocol;

import com.google.common.base.Throwables;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.RedactableText;
import java.io.IOException;

/** Maps any exception to the failure that a query reports. */
public final class FailureClassifier {
    private FailureClassifier() {}

    /** What the user should read of any failure, however deeply it is wrapped. */
    public static QueryFailure classify(Throwable thrown) {
        for (Throwable cause : Throwables.getCausalChain(thrown)) {
            String message = String.valueOf(cause.getMessage());
            if (cause instanceof QueryFailure failure) {
                return failure;
            }
            if (cause instanceof StorageException storage) {
                // The storage layer names locations and never interprets their contents.
                return QueryFailure.ofSafe(getReason(storage.getKind()), message, thrown);
            }
            if (cause instanceof OutOfMemoryError) {
                return QueryFailure.ofSafe(FailureReason.OutOfMemory, "Out of memory: " + message, thrown);
            }
            if (cause instanceof IOException && message.contains("No space left on device")) {
                return QueryFailure.ofSafe(FailureReason.OutOfScratch, "The scratch space is full.", thrown);
            }
            if (cause instanceof StackOverflowError) {
                return QueryFailure.ofSafe(FailureReason.LimitExceeded, "The query is nested too deeply.", thrown);
            }
        }
        RedactableText text = RedactableText.ofSafe(thrown.getClass().getName());
        return new QueryFailure(
                FailureReason.InternalError,
                thrown.getMessage() == null ? text : text.appendSafe(": ").appendUnsafe(thrown.getMessage()),
                thrown);
    }

    private static FailureReason getReason(StorageException.Kind kind) {
        return switch (kind) {
            case MISSING_OBJECT, MISSING_BUCKET -> FailureReason.InvalidInput;
            case DENIED -> FailureReason.AccessDenied;
            case CHANGED -> FailureReason.InputChanged;
            case INVALID -> FailureReason.InvalidSpec;
            case UNAVAILABLE -> FailureReason.StorageUnavailable;
        };
    }
}
