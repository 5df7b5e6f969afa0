package dev.adaptivequery.connector.committer;

import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How the existing directories of one partition column spell its name and its values. */
final class PartitionColumnStyle {
    private static final Pattern INTEGER = Pattern.compile("-?\\d{1,39}");
    private static final Pattern DATE = Pattern.compile("\\d+-\\d+-\\d+");
    private static final Pattern MIDNIGHT = Pattern.compile("(\\S+) 00:00:00([-+][\\d:]+)?");

    private final Set<PartitionValue.Kind> kinds = EnumSet.noneOf(PartitionValue.Kind.class);
    private final Set<Integer> valueLengths = new HashSet<>();
    private final String columnName;
    private String exampleName = "";
    private boolean allIntegers = true;
    private boolean hasLeadingZero;
    private boolean hasDate;
    private boolean hasTimestamp;
    private boolean hasTimeOfDay;

    PartitionColumnStyle(String columnName) {
        this.columnName = columnName;
    }

    void addDirectory(PartitionDirectory directory) {
        String text = directory.value();
        PartitionValue value = PartitionValue.parse(text);
        if (text == null || value.kind() == PartitionValue.Kind.SPECIAL) {
            return;
        }
        kinds.add(value.kind());
        valueLengths.add(text.length());
        exampleName = directory.formatName();
        allIntegers &= INTEGER.matcher(text).matches();
        hasLeadingZero |= text.length() > 1 && text.startsWith("0");
        if (value.kind() == PartitionValue.Kind.LOCAL_TIME) {
            boolean isDate = DATE.matcher(text).matches();
            hasDate |= isDate;
            hasTimestamp |= !isDate;
            hasTimeOfDay |= value.hasTimeOfDay();
        }
    }

    String getColumnName() {
        return columnName;
    }

    String getExampleName() {
        return exampleName;
    }

    /** Whether the values have several kinds, which shows that the column holds text. */
    boolean hasMixedKinds() {
        return kinds.size() > 1;
    }

    /** Whether readers infer a type other than text, which they would not after {@code value} is added. */
    boolean isTypeChangedBy(PartitionValue value) {
        return kinds.size() == 1 && !kinds.contains(PartitionValue.Kind.TEXT) && !admitsKind(value.kind());
    }

    private boolean admitsKind(PartitionValue.Kind kind) {
        return kinds.isEmpty() || kind == PartitionValue.Kind.SPECIAL || kinds.contains(kind);
    }

    /** Spells a value that is not of a text type as the existing directories do. Returns empty if that would change it. */
    Optional<String> convertValue(String text) {
        Matcher midnight = MIDNIGHT.matcher(text);
        if (hasDate && !hasTimestamp && midnight.matches()) {
            return Optional.of(midnight.group(1));
        }
        PartitionValue value = PartitionValue.parse(text);
        if (!admitsKind(value.kind())) {
            return Optional.empty();
        }
        return switch (value.kind()) {
            case NUMBER ->
                allIntegers && !kinds.isEmpty() ? convertToInteger(value.canonicalText()) : Optional.of(text);
            case LOCAL_TIME -> convertLocalTime(text);
            case SPECIAL, BOOLEAN, INSTANT, TEXT -> Optional.of(text);
        };
    }

    private Optional<String> convertToInteger(String number) {
        if (!INTEGER.matcher(number).matches()) {
            return Optional.empty();
        }
        boolean isPadded = hasLeadingZero && valueLengths.size() == 1 && !number.startsWith("-");
        return Optional.of(
                isPadded ? "0".repeat(Math.max(0, Collections.max(valueLengths) - number.length())) + number : number);
    }

    /** A day and the hours in it overlap, so a column that has one of them does not take the other. */
    private Optional<String> convertLocalTime(String text) {
        if (!DATE.matcher(text).matches()) {
            return hasDate && !hasTimestamp ? Optional.empty() : Optional.of(text);
        }
        return hasTimeOfDay ? Optional.empty() : Optional.of(hasTimestamp && !hasDate ? text + " 00:00:00" : text);
    }
}
