package dev.adaptivequery.api.settings;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.api.schema.ValueFormat;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses size and CPU quantities that have passed schema validation. */
final class Quantities {
    private static final Pattern SIZE = Pattern.compile("(-?[0-9.]+) ?([kmgtp]?)i?b?");

    private Quantities() {}

    /** Every unit is a power of 1024, as in Spark. */
    static long parseBytes(JsonNode size) {
        Matcher matcher = SIZE.matcher(size.asText().toLowerCase(Locale.ROOT));
        if (size.isNumber() || !matcher.matches()) {
            return size.asLong();
        }
        int exponent = matcher.group(2).isEmpty() ? 0 : "kmgtp".indexOf(matcher.group(2)) + 1;
        return new BigDecimal(matcher.group(1))
                .multiply(BigDecimal.valueOf(1024).pow(exponent))
                .setScale(0, RoundingMode.CEILING)
                .min(BigDecimal.valueOf(ValueFormat.MAX_SAFE_INTEGER))
                .longValueExact();
    }

    static int parseMilliCpu(JsonNode cpu) {
        String text = cpu.asText();
        if (text.endsWith("m")) {
            return Integer.parseInt(text.substring(0, text.length() - 1));
        }
        return new BigDecimal(text)
                .movePointRight(3)
                .setScale(0, RoundingMode.CEILING)
                .intValueExact();
    }
}
