package dev.adaptivequery.connector.committer;

import dev.adaptivequery.storage.StorageException;
import java.util.function.Supplier;

/** Requests outside the output directory, to which the credentials may be restricted. */
final class Permissions {
    private Permissions() {}

    /** Returns {@code fallback} if the store denies {@code request}. */
    static <T> T callIfPermitted(Supplier<T> request, T fallback) {
        try {
            return request.get();
        } catch (StorageException e) {
            if (e.getKind() == StorageException.Kind.DENIED) {
                return fallback;
            }
            throw e;
        }
    }
}
