package dev.adaptivequery.protocol;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import org.jspecify.annotations.Nullable;

/** A copy of an exception for logs. It keeps the classes and stack traces of the causal chain, but no message. */
public final class RedactedException extends Exception {
    private static final long serialVersionUID = 1;

    private RedactedException(Throwable original, @Nullable RedactedException cause) {
        super(original.getClass().getName(), cause);
        setStackTrace(original.getStackTrace());
    }

    public static RedactedException of(Throwable original) {
        RedactedException cause = null;
        for (Throwable link : Throwables.getCausalChain(original).reversed()) {
            cause = new RedactedException(link, cause);
        }
        return requireNonNull(cause);
    }
}
