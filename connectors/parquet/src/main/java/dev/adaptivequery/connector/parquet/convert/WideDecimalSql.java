package dev.adaptivequery.connector.parquet.convert;

import dev.adaptivequery.types.DecimalType;
import dev.adaptivequery.types.Sql;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Decodes a decimal of any width from its big-endian two's complement bytes, within DuckDB's 128-bit arithmetic. */
final class WideDecimalSql {
    /** A remainder of this many digits can be shifted by one byte without overflow. */
    private static final int MAX_DIVISOR_DIGITS = 35;

    private WideDecimalSql() {}

    /** Returns NULL for a value that {@code type} cannot hold exactly. */
    static String toDecimalSql(String bytes, int storedScale, DecimalType type) {
        if (storedScale - type.scale() > MAX_DIVISOR_DIGITS) {
            return Sql.buildCast("NULL", type);
        }
        BigInteger divisor = BigInteger.TEN.pow(storedScale - type.scale());
        BigInteger maxQuotient = BigInteger.TEN.pow(DecimalType.MAX_PRECISION).shiftRight(Byte.SIZE);
        String digits = ("list_transform(regexp_extract_all(hex(%s), '..'),"
                        + " lambda __aq_hex: {'q': 0::HUGEINT, 'r': ('0x' || __aq_hex)::INTEGER::HUGEINT})")
                .formatted(bytes);
        // Long division in base 256. A negative number starts from its sign extension, which is -1.
        String step = ("{'q': CASE WHEN abs(__aq_state.q) <= %1$s THEN __aq_state.q * 256 + %2$s // %3$s END,"
                        + " 'r': %2$s %% %3$s}")
                .formatted(maxQuotient, "(__aq_state.r * 256 + __aq_byte.r)", divisor);
        String initial = ("CASE WHEN hex(%s) >= '8' THEN {'q': (-1)::HUGEINT, 'r': %s::HUGEINT}"
                        + " ELSE {'q': 0::HUGEINT, 'r': 0::HUGEINT} END")
                .formatted(bytes, divisor.subtract(BigInteger.ONE));
        return ("list_transform([list_reduce(%s, lambda __aq_state, __aq_byte: %s, %s)], lambda __aq_result:"
                        + " CASE WHEN __aq_result.r = 0 THEN TRY_CAST(__aq_result.q AS DECIMAL(38,0)) * '%s'::%s END)[1]")
                .formatted(
                        digits,
                        step,
                        initial,
                        BigDecimal.ONE.movePointLeft(type.scale()).toPlainString(),
                        type);
    }

    /** The type closest to {@code preferred} that {@link #toDecimalSql} can produce. */
    static DecimalType selectType(int storedScale, DecimalType preferred) {
        int scale = Math.clamp(preferred.scale(), storedScale - MAX_DIVISOR_DIGITS, storedScale);
        return new DecimalType(DecimalType.MAX_PRECISION, Math.min(scale, DecimalType.MAX_PRECISION));
    }
}
