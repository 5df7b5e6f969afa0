package dev.adaptivequery.types;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Ascii;
import java.io.Serializable;

/**
 * A text in two forms: in full, for a reader who may read the query's tables, and redacted, for the status, events and
 * logs, whose readers may not.
 *
 * <p>Text is <em>safe</em> if it cannot hold a value from a table. Our own wording is safe, and so are the spec, the SQL,
 * the names of columns, types and files (with their partition directories), counts and line numbers. Everything else is
 * unsafe, including any message from DuckDB or a library that has seen the rows.
 */
public record RedactableText(
        @JsonProperty("full") String full,
        @JsonProperty("redacted") String redacted) implements Serializable {
    /** Replaces each unsafe part in the redacted form. */
    public static final String PLACEHOLDER = "[redacted]";

    public static RedactableText ofSafe(String text) {
        return new RedactableText(text, text);
    }

    public static RedactableText ofUnsafe(String text) {
        return new RedactableText(text, text.isEmpty() ? "" : PLACEHOLDER);
    }

    public RedactableText append(RedactableText suffix) {
        return new RedactableText(full + suffix.full, redacted + suffix.redacted);
    }

    public RedactableText appendSafe(String text) {
        return append(ofSafe(text));
    }

    public RedactableText appendUnsafe(String text) {
        return append(ofUnsafe(text));
    }

    public RedactableText truncate(int maxCharacters) {
        return new RedactableText(
                Ascii.truncate(full, maxCharacters, "..."), Ascii.truncate(redacted, maxCharacters, "..."));
    }

    /** Returns the redacted form, so that concatenating or logging the text cannot disclose a value. */
    @Override
    public String toString() {
        return redacted;
    }
}
