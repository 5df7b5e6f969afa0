package dev.adaptivequery.planner.text;

import java.util.List;
import java.util.Locale;

/** Formats sizes, counts and fractions for the plan text and decision messages. */
public final class Units {
    public static final long MIB = 1 << 20;
    private static final List<String> UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

    private Units() {}

    public static String formatByteSize(double bytes) {
        int unit = Math.min(UNITS.size() - 1, bytes < 1024 ? 0 : (int) (Math.log(bytes) / Math.log(1024)));
        return String.format(
                Locale.ROOT, unit == 0 ? "%.0f %s" : "%.1f %s", bytes / Math.pow(1024, unit), UNITS.get(unit));
    }

    public static String formatCount(double count, String noun) {
        return String.format(Locale.ROOT, "%,.0f %s%s", count, noun, Math.round(count) == 1 ? "" : "s");
    }

    public static String formatPercent(double fraction) {
        return String.format(Locale.ROOT, fraction < 0.01 ? "%.2f%%" : "%.0f%%", fraction * 100);
    }
}
