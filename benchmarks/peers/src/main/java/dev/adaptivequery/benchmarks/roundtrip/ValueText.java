package dev.adaptivequery.benchmarks.roundtrip;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.LocalTime;
import java.time.Period;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Formats the values that Spark returns so that equal values have equal text. */
final class ValueText {
    private ValueText() {}

    static String formatValue(@Nullable Object value) {
        return switch (value) {
            case null -> "NULL";
            case Row row ->
                IntStream.range(0, row.size())
                        .mapToObj(index -> row.schema().fieldNames()[index] + ": " + formatValue(row.get(index)))
                        .collect(joining(", ", "(", ")"));
            case scala.collection.Map<?, ?> map ->
                CollectionConverters.asJava(map).entrySet().stream()
                        .map(entry -> formatValue(entry.getKey()) + "=" + formatValue(entry.getValue()))
                        .sorted()
                        .collect(joining(", ", "{", "}"));
            case scala.collection.Seq<?> list ->
                CollectionConverters.asJava(list).stream()
                        .map(ValueText::formatValue)
                        .collect(joining(", ", "[", "]"));
            case byte[] bytes -> HexFormat.of().formatHex(bytes);
            case Period period -> formatInterval(period.normalized(), Duration.ZERO);
            case Duration duration ->
                formatInterval(Period.ofDays((int) duration.toDays()), duration.minusDays(duration.toDays()));
            case Object _ -> value.toString();
        };
    }

    /** Adaptive Query writes an interval as DuckDB's text, such as {@code 1 year 2 days 03:04:05.6}. */
    private static String formatInterval(Period period, Duration time) {
        List<String> parts = new ArrayList<>();
        addUnit(parts, period.getYears(), "year");
        addUnit(parts, period.getMonths(), "month");
        addUnit(parts, period.getDays(), "day");
        if (!time.isZero() || parts.isEmpty()) {
            String clock = DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.MIDNIGHT.plus(time.abs()));
            parts.add(time.isNegative() ? "-" + clock : clock);
        }
        return String.join(" ", parts);
    }

    private static void addUnit(List<String> parts, int count, String unit) {
        if (count != 0) {
            parts.add(count + " " + unit + (Math.abs(count) == 1 ? "" : "s"));
        }
    }
}
