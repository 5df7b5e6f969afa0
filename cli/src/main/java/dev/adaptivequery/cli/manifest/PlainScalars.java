package dev.adaptivequery.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigInteger;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses unquoted YAML scalars as kubectl does: {@code no} is false, {@code 010} is 8, and a date is a string. */
final class PlainScalars {
    private static final Set<String> NULL_LITERALS = Set.of("", "~", "null", "Null", "NULL");
    private static final Set<String> TRUE_LITERALS =
            Set.of("y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON");
    private static final Set<String> FALSE_LITERALS =
            Set.of("n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF");
    private static final Pattern INTEGER =
            Pattern.compile("([-+]?)(?:0[xX](\\p{XDigit}{1,16})|0[oO]?([0-7]{1,22})|0[bB]([01]{1,64})|([0-9]{1,19}))");
    private static final List<Integer> RADIX_OF_GROUP = List.of(16, 8, 2, 10);
    private static final Pattern FLOAT = Pattern.compile("[-+]?([.][0-9]++|[0-9]++([.][0-9]*+)?)([eE][-+]?[0-9]++)?");

    private PlainScalars() {}

    static boolean isNotFinite(String text) {
        return text.matches("[-+]?[.](inf|Inf|INF)|[.](nan|NaN|NAN)");
    }

    static JsonNode parseScalar(String text) {
        if (NULL_LITERALS.contains(text)) {
            return NullNode.getInstance();
        }
        if (TRUE_LITERALS.contains(text) || FALSE_LITERALS.contains(text)) {
            return BooleanNode.valueOf(TRUE_LITERALS.contains(text));
        }
        String digits = text.startsWith("_") ? text : text.replace("_", "");
        Matcher integer = INTEGER.matcher(digits);
        for (int index = 0; integer.matches() && index < RADIX_OF_GROUP.size(); index++) {
            if (integer.group(index + 2) != null) {
                BigInteger value =
                        new BigInteger(integer.group(1) + integer.group(index + 2), RADIX_OF_GROUP.get(index));
                return value.bitLength() < Long.SIZE
                        ? LongNode.valueOf(value.longValue())
                        : DoubleNode.valueOf(value.doubleValue());
            }
        }
        if (FLOAT.matcher(digits).matches() && Double.isFinite(Double.parseDouble(digits))) {
            return DoubleNode.valueOf(Double.parseDouble(digits));
        }
        return TextNode.valueOf(text);
    }
}
