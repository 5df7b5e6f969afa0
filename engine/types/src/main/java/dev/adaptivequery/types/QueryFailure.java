package dev.adaptivequery.types;

import org.jspecify.annotations.Nullable;

/**
 * A failure whose message is written for the query's author. A message that is passed as a plain string counts as
 * unsafe, so a cluster's status shows none of it. {@link #ofSafe} and {@link RedactableText} declare what it may show.
 */
public class QueryFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final FailureReason reason;
    private final RedactableText text;

    public QueryFailure(FailureReason reason, String unsafeMessage) {
        this(reason, unsafeMessage, null);
    }

    public QueryFailure(FailureReason reason, String unsafeMessage, @Nullable Throwable cause) {
        this(reason, RedactableText.ofUnsafe(unsafeMessage), cause);
    }

    public QueryFailure(FailureReason reason, RedactableText text) {
        this(reason, text, null);
    }

    public QueryFailure(FailureReason reason, RedactableText text, @Nullable Throwable cause) {
        super(text.full(), cause);
        this.reason = reason;
        this.text = text;
    }

    /** @param message must not hold a value from a table; see {@link RedactableText} */
    public static QueryFailure ofSafe(FailureReason reason, String message) {
        return ofSafe(reason, message, null);
    }

    /** @param message must not hold a value from a table; see {@link RedactableText} */
    public static QueryFailure ofSafe(FailureReason reason, String message, @Nullable Throwable cause) {
        return new QueryFailure(reason, RedactableText.ofSafe(message), cause);
    }

    public FailureReason getReason() {
        return reason;
    }

    public RedactableText getText() {
        return text;
    }

    /** Returns the full text, which may hold values from tables. */
    @Override
    public String getMessage() {
        return text.full();
    }
}
