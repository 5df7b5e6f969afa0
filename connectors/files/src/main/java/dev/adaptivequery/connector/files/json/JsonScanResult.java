package dev.adaptivequery.connector.files.json;

import static dev.adaptivequery.types.PrimitiveType.BIGINT;
import static dev.adaptivequery.types.PrimitiveType.BOOLEAN;
import static dev.adaptivequery.types.PrimitiveType.DOUBLE;

import com.google.common.collect.Sets;
import dev.adaptivequery.types.Type;
import java.util.Set;

/**
 * The checks that the projected values of a file need, as {@link JsonScanner} found them.
 *
 * @param requiresValidation whether {@link JsonValidator} may find a violation
 * @param requiresNumberQuoting whether parsing a number as a DOUBLE may change the result
 * @param nativeTypes the types to which DuckDB's own conversion of every value is exact
 */
record JsonScanResult(boolean requiresValidation, boolean requiresNumberQuoting, Set<Type> nativeTypes) {
    static final JsonScanResult NO_CHECKS = new JsonScanResult(false, false, Set.of(BIGINT, DOUBLE, BOOLEAN));
    static final JsonScanResult ALL_CHECKS = new JsonScanResult(true, true, Set.of());

    JsonScanResult merge(JsonScanResult other) {
        return new JsonScanResult(
                requiresValidation || other.requiresValidation,
                requiresNumberQuoting || other.requiresNumberQuoting,
                Set.copyOf(Sets.intersection(nativeTypes, other.nativeTypes)));
    }
}
