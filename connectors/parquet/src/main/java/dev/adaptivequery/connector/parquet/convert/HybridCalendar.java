package dev.adaptivequery.connector.parquet.convert;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;

/**
 * Converts values from the calendar of {@code java.util.GregorianCalendar}, which Hive and Spark's legacy mode write, to
 * the proleptic Gregorian calendar, keeping their local date and time. That calendar is Julian before 1582-10-15, and
 * before 1900 it gives every time zone its current standard offset.
 */
public final class HybridCalendar {
    /** The first epoch day on which the calendars agree. */
    public static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

    private static final Instant FIRST_COMMON_INSTANT = Instant.parse("1900-01-01T00:00:00Z");

    /** The first epoch microsecond at which the calendars agree in every time zone. */
    public static final long FIRST_COMMON_MICROS = TimeUnit.SECONDS.toMicros(FIRST_COMMON_INSTANT.getEpochSecond());

    /** March 1 of the Julian year 0. The calendars diverge only at the end of February. */
    private static final long JULIAN_ORIGIN_DAY = LocalDate.of(0, 2, 28).toEpochDay();

    private static final long DAYS_PER_JULIAN_CENTURY = 36_525;
    static final long MICROS_PER_DAY = TimeUnit.DAYS.toMicros(1);

    /** Spark converts with tables from an older time zone database, which differs from Java 25's for these zones. */
    private static final Set<String> REVISED_TIME_ZONES = Set.of("""
            Africa/Blantyre Africa/Bujumbura Africa/Gaborone Africa/Harare Africa/Kigali Africa/Lubumbashi
            Africa/Lusaka Africa/Maputo Africa/Windhoek America/Asuncion America/Chihuahua America/Godthab
            America/Matamoros America/Nipigon America/Nuuk America/Ojinaga America/Rainy_River America/Scoresbysund
            America/Thunder_Bay America/Yellowknife Antarctica/Casey Antarctica/Vostok Asia/Almaty Asia/Amman
            Asia/Choibalsan Asia/Damascus Asia/Manila Asia/Qostanay CET CST6CDT EET EST5EDT Europe/Uzhgorod
            Europe/Zaporozhye MET MST7MDT PST8PDT WET""".split("\\s"));

    private HybridCalendar() {}

    /** Whether the offset that a writer applied to a timestamp before 1900 in {@code timeZone} is known. */
    static boolean isOffsetKnown(String timeZone) {
        return !REVISED_TIME_ZONES.contains(timeZone);
    }

    static String toGregorianDateSql(String date) {
        return "(%s + CAST(%s AS INTEGER))".formatted(date, toDayShiftSql("(" + date + " - DATE '1970-01-01')"));
    }

    /** Takes and returns epoch microseconds. */
    static String toGregorianMicrosSql(String micros, String timeZone) {
        TimeZone zone = TimeZone.getTimeZone(timeZone);
        long hybridOffset = TimeUnit.MILLISECONDS.toMicros(zone.getOffset(FIRST_COMMON_INSTANT.toEpochMilli() - 1));
        String localMicros = "(%s + %s)".formatted(micros, hybridOffset);
        // Integer division truncates, so the dividend is first rounded down to a whole day.
        String localDay = "((%1$s - (%1$s %% %2$s + %2$s) %% %2$s) // %2$s)".formatted(localMicros, MICROS_PER_DAY);
        return "CASE WHEN %1$s >= %2$s THEN %1$s ELSE %3$s + %4$s * %5$s - %6$s END"
                .formatted(
                        micros,
                        FIRST_COMMON_MICROS,
                        localMicros,
                        toDayShiftSql(localDay),
                        MICROS_PER_DAY,
                        toHistoricalOffsetSql(localMicros, zone.toZoneId().getRules()));
    }

    /** The Julian calendar has three more leap days in every four centuries. */
    private static String toDayShiftSql(String epochDay) {
        String century = "floor((CAST(%s AS DOUBLE) - (%s)) / %s)"
                .formatted(epochDay, JULIAN_ORIGIN_DAY, DAYS_PER_JULIAN_CENTURY);
        return "CASE WHEN %1$s >= %2$s THEN 0 ELSE CAST(2 - %3$s + floor(%3$s / 4) AS BIGINT) END"
                .formatted(epochDay, FIRST_GREGORIAN_DAY, century);
    }

    /** The offset in microseconds that the zone really had at a local time before 1900. */
    private static String toHistoricalOffsetSql(String localMicros, ZoneRules rules) {
        String offset = "(" + toMicros(rules.getOffset(Instant.MIN)) + ")";
        for (ZoneOffsetTransition transition : rules.getTransitions()) {
            if (transition.getInstant().isBefore(FIRST_COMMON_INSTANT)) {
                long start =
                        TimeUnit.SECONDS.toMicros(transition.getDateTimeAfter().toEpochSecond(ZoneOffset.UTC));
                offset = "CASE WHEN %s >= %s THEN %s ELSE %s END"
                        .formatted(localMicros, start, toMicros(transition.getOffsetAfter()), offset);
            }
        }
        return offset;
    }

    private static long toMicros(ZoneOffset offset) {
        return TimeUnit.SECONDS.toMicros(offset.getTotalSeconds());
    }
}
