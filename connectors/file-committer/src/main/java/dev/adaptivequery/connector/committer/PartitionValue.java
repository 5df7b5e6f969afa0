package dev.adaptivequery.connector.committer;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The value that the text of a partition directory denotes. {@code 01} equals {@code 1.0}, and a date equals its
 * midnight.
 *
 * @param canonicalText equal for equal values of one kind
 */
record PartitionValue(Kind kind, String canonicalText) {
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?");
    private static final Pattern TIMESTAMP = Pattern.compile(
            "(\\d{4,7})-(\\d\\d?)-(\\d\\d?)(?:[ T](\\d\\d?):(\\d\\d)(?::(\\d\\d)(\\.\\d{1,9})?)?(Z|[-+][\\d:]+)?)?");
    private static final Pattern NON_FINITE = Pattern.compile("(?i)-?(nan|inf|infinity)");

    enum Kind {
        /** NULL, NaN and the infinities, which say nothing about the column's type. */
        SPECIAL,
        BOOLEAN,
        NUMBER,
        /** A date, or a timestamp without an offset. */
        LOCAL_TIME,
        INSTANT,
        TEXT
    }

    /** @param text null for Hive's default partition */
    static PartitionValue parse(@Nullable String text) {
        if (text == null || text.equalsIgnoreCase("null")) {
            return new PartitionValue(Kind.SPECIAL, "null");
        }
        if (NON_FINITE.matcher(text).matches()) {
            return new PartitionValue(
                    Kind.SPECIAL, text.toLowerCase(Locale.ROOT).replace("infinity", "inf"));
        }
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return new PartitionValue(Kind.BOOLEAN, text.toLowerCase(Locale.ROOT));
        }
        if (NUMBER.matcher(text).matches()) {
            return new PartitionValue(
                    Kind.NUMBER, new BigDecimal(text).stripTrailingZeros().toPlainString());
        }
        Matcher timestamp = TIMESTAMP.matcher(text);
        try {
            return timestamp.matches() ? parseTimestamp(timestamp) : new PartitionValue(Kind.TEXT, text);
        } catch (DateTimeException _) {
            return new PartitionValue(Kind.TEXT, text);
        }
    }

    private static PartitionValue parseTimestamp(Matcher fields) {
        String fraction = fields.group(7);
        LocalDateTime time = LocalDateTime.of(
                parseField(fields, 1),
                parseField(fields, 2),
                parseField(fields, 3),
                parseField(fields, 4),
                parseField(fields, 5),
                parseField(fields, 6),
                fraction == null
                        ? 0
                        : new BigDecimal(fraction).movePointRight(9).intValue());
        String offset = fields.group(8);
        return offset == null
                ? new PartitionValue(Kind.LOCAL_TIME, time.toString())
                : new PartitionValue(
                        Kind.INSTANT, time.toInstant(ZoneOffset.of(offset)).toString());
    }

    private static int parseField(Matcher fields, int group) {
        return fields.group(group) == null ? 0 : Integer.parseInt(fields.group(group));
    }

    boolean hasTimeOfDay() {
        return kind == Kind.LOCAL_TIME && !canonicalText.endsWith("T00:00");
    }
}
