package dev.adaptivequery.analyzer.ast;

import static java.util.Objects.requireNonNull;

/** Signals that a part of a query must run in one task. The reason completes "because of ...", and docs/sql.md lists it. */
public final class NotDistributableException extends RuntimeException {
    public NotDistributableException(String reason) {
        super(reason, null, false, false);
    }

    public String getReason() {
        return requireNonNull(getMessage());
    }
}
