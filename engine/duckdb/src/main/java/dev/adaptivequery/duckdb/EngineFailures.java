package dev.adaptivequery.duckdb;

import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.RedactableText;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Classifies DuckDB's errors by {@link FailureReason}. */
public final class EngineFailures {
    /** The user's SQL was bound during planning, so an error of these kinds comes from generated SQL. */
    private static final Pattern INTERNAL_ERROR =
            Pattern.compile("(INTERNAL|FATAL|Binder|Parser|Catalog|IO|Permission) Error");

    private static final Pattern ERROR_TYPE = Pattern.compile("[A-Za-z ]{1,30} Error: ");

    /** The end of a conversion error, which follows the quoted value: the target type and the column. */
    private static final Pattern CAST_DESCRIPTION =
            Pattern.compile("((?<=['\"]) to [A-Z][A-Z0-9(,)]{1,20})?( when casting from source column [^'\"\\n]+)?\\z");

    private EngineFailures() {}

    public static QueryFailure toQueryFailure(EngineException error) {
        String fullMessage = String.valueOf(error.getMessage());
        Optional<QueryFailure> violation = SqlLimits.findViolation(fullMessage);
        if (violation.isPresent()) {
            return violation.get();
        }
        // What follows a blank line is advice on DuckDB's settings, or an excerpt of generated SQL.
        RedactableText message = redactMessage(fullMessage.split("\n\n", 2)[0].replaceAll("(?<=\\S)#\\d+\\b", ""));
        if (fullMessage.contains("No space left on device") || fullMessage.contains("max_temp_directory_size")) {
            return new QueryFailure(FailureReason.OutOfScratch, message, error);
        }
        if (fullMessage.startsWith("Out of Memory Error")) {
            return new QueryFailure(FailureReason.OutOfMemory, message, error);
        }
        return new QueryFailure(
                INTERNAL_ERROR.matcher(fullMessage).lookingAt()
                        ? FailureReason.InternalError
                        : FailureReason.QueryError,
                message,
                error);
    }

    /** DuckDB quotes values in many forms, so only the error type and the description of a cast are safe. */
    public static RedactableText redactMessage(String message) {
        Matcher type = ERROR_TYPE.matcher(message);
        int unsafeStart = type.lookingAt() ? type.end() : 0;
        Matcher cast = CAST_DESCRIPTION.matcher(message);
        int unsafeEnd =
                message.startsWith("Conversion Error: ") && cast.find(unsafeStart) ? cast.start() : message.length();
        return RedactableText.ofSafe(message.substring(0, unsafeStart))
                .appendUnsafe(message.substring(unsafeStart, unsafeEnd))
                .appendSafe(message.substring(unsafeEnd));
    }
}
