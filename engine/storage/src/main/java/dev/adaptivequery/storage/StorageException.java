package dev.adaptivequery.storage;

import org.jspecify.annotations.Nullable;

/**
 * A storage call that failed after any retries. The message is shown to users: it names the location and contains no
 * credentials.
 */
public final class StorageException extends RuntimeException {
    public enum Kind {
        MISSING_OBJECT,
        MISSING_BUCKET,
        /** Wrong credentials, no permission, or a certificate that is not trusted. */
        DENIED,
        /** The object's ETag or size differs from the requested version. */
        CHANGED,
        /** The request cannot succeed: an unknown store, an invalid key or a wrong region. */
        INVALID,
        /** The store was unavailable until the retry timeout. This is the only retryable kind. */
        UNAVAILABLE
    }

    private final Kind kind;

    public StorageException(Kind kind, String message) {
        this(kind, message, null);
    }

    public StorageException(Kind kind, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    public Kind getKind() {
        return kind;
    }
}
