package dev.adaptivequery.conformance.oracle;

import dev.adaptivequery.types.DecimalType;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.Type;
import java.util.Map;

/**
 * How the values of one column are compared.
 *
 * @param type both sides are cast to it
 * @param relativeTolerance tolerance; 0 for a column that must be equal
 */
record ComparedColumn(String name, Type type, double relativeTolerance, double absoluteTolerance) {
    static ComparedColumn of(String name, Type expectedType, Type actualType, Strictness strictness) {
        if (strictness == Strictness.OTHER_ENGINE
                && actualType instanceof DecimalType decimal
                && (expectedType == PrimitiveType.DOUBLE
                        || decimal.scale() < expectedType.getScale().orElse(0))) {
            return new ComparedColumn(name, PrimitiveType.DOUBLE, 1e-6, Math.pow(10, -decimal.scale()));
        }
        return expectedType.isFloatingPoint()
                ? new ComparedColumn(name, expectedType, expectedType == PrimitiveType.DOUBLE ? 2e-9 : 1e-6, 1e-12)
                : new ComparedColumn(name, expectedType, 0, 0);
    }

    boolean isApproximate() {
        return relativeTolerance > 0;
    }

    /** The value in a form with strict equality: as text for the types in which DuckDB equates different values. */
    String toExactSql() {
        String value = Sql.buildCast(name, type);
        if (type.isNumeric() || type == PrimitiveType.DATE || type == PrimitiveType.TIMESTAMP) {
            return value;
        }
        // Nested doubles are rounded to single precision, because no tolerance applies to text.
        Type rounded = type.replaceTypes(Map.of(PrimitiveType.DOUBLE, PrimitiveType.FLOAT));
        return Sql.buildCast(Sql.buildCast(value, rounded), PrimitiveType.VARCHAR);
    }

    /** Rounds floats, so that nearly all equal values can be paired by equality. */
    String toRoundedSql() {
        return isApproximate() ? "CAST(printf('%%.9e', %s) AS DOUBLE)".formatted(toExactSql()) : toExactSql();
    }

    /** A condition that the column matches in the actual row {@code a} and the expected row {@code e}. */
    String toMatchCondition() {
        String equal = "a.%1$s IS NOT DISTINCT FROM e.%1$s".formatted(name);
        return isApproximate()
                ? "(%s OR (isfinite(e.%2$s) AND abs(a.%2$s - e.%2$s) <= %3$s + %4$s * abs(e.%2$s)))"
                        .formatted(equal, name, absoluteTolerance, relativeTolerance)
                : equal;
    }
}
