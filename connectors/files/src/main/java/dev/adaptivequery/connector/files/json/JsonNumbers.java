package dev.adaptivequery.connector.files.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.adaptivequery.connector.files.text.ExactCast;
import java.math.BigDecimal;
import java.util.stream.DoubleStream;

/**
 * Tests what survives when DuckDB parses a number with a fraction or an exponent as a DOUBLE. The number is the range of
 * {@code text} from {@code start} to {@code end}, without its sign. A false negative only selects a slower reader.
 */
final class JsonNumbers {
    /** The powers that a DOUBLE holds exactly. */
    private static final double[] POWERS_OF_TEN =
            DoubleStream.iterate(1, power -> power * 10).limit(23).toArray();

    private static final long MAX_SIGNIFICAND = 100_000_000_000_000_000L;

    /** DuckDB may print a number that has more integer digits with an exponent. */
    private static final int MAX_PLAIN_INTEGER_DIGIT_COUNT = 15;

    /** DuckDB prints a number with this prefix with an exponent. */
    private static final String SMALL_NUMBER_PREFIX = "0.0000";

    private JsonNumbers() {}

    /** Whether DuckDB prints the number as it was written. As text, 1.10 differs from 1.1. */
    static boolean preservesText(byte[] text, int start, int end) {
        int point = start;
        while (point < end && text[point] != '.') {
            point++;
        }
        return point - start <= MAX_PLAIN_INTEGER_DIGIT_COUNT
                && (text[end - 1] != '0' || text[end - 2] == '.')
                && !hasExponent(text, start, end)
                && !(text[start] == '0' && decodeText(text, start, end).startsWith(SMALL_NUMBER_PREFIX))
                && preservesValue(text, start, end);
    }

    /** Whether DuckDB prints an equal number. */
    static boolean preservesValue(byte[] text, int start, int end) {
        if (end - start <= ExactCast.DOUBLE_DIGIT_COUNT + 1 && !hasExponent(text, start, end)) {
            return true;
        }
        String number = decodeText(text, start, end);
        try {
            return BigDecimal.valueOf(Double.parseDouble(number)).compareTo(new BigDecimal(number)) == 0;
        } catch (NumberFormatException _) {
            // The number is malformed, or exceeds the range of DOUBLE.
            return false;
        }
    }

    /** Whether the number is a DOUBLE that was printed in its shortest form or with a fixed precision. */
    static boolean isPrintedDouble(byte[] text, int start, int end) {
        return (end - start > ExactCast.DOUBLE_DIGIT_COUNT + 1 && isRoundedDouble(text, start, end))
                || preservesValue(text, start, end);
    }

    /** Whether a DOUBLE is within half a unit of the last digit. This is much faster than parsing and printing one. */
    private static boolean isRoundedDouble(byte[] text, int start, int end) {
        long significand = 0;
        int scale = 0;
        for (int index = start; index < end; index++) {
            if (text[index] == '.') {
                scale = end - index - 1;
            } else if (text[index] > '9' || significand >= MAX_SIGNIFICAND) {
                return false;
            } else {
                significand = significand * 10 + (text[index] - '0');
            }
        }
        if (scale >= POWERS_OF_TEN.length) {
            return false;
        }
        double power = POWERS_OF_TEN[scale];
        // The sum of high and low is exactly the significand, and fma does not round its product.
        double high = (double) significand;
        double low = (double) (significand - (long) high);
        double estimate = high / power;
        double nearest = estimate + (Math.fma(-estimate, power, high) + low) / power;
        return Math.abs(Math.fma(-nearest, power, high) + low) < 0.499_999;
    }

    private static boolean hasExponent(byte[] text, int start, int end) {
        for (int index = start; index < end; index++) {
            if (text[index] > '9') {
                return true;
            }
        }
        return false;
    }

    private static String decodeText(byte[] text, int start, int end) {
        return new String(text, start, end - start, ISO_8859_1);
    }
}
