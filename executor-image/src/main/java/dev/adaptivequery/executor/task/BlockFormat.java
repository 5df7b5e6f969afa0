package dev.adaptivequery.executor.task;

import static java.util.stream.Collectors.joining;

import dev.adaptivequery.planner.sql.FragmentSql;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.StructType;
import dev.adaptivequery.types.TupleType;
import dev.adaptivequery.types.Type;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** A shuffle block is a Parquet file. The types that Parquet does not preserve are encoded as other types. */
final class BlockFormat {
    private static final Set<Type> TEXT_ENCODED_TYPES = Set.of(
            PrimitiveType.HUGEINT,
            PrimitiveType.UHUGEINT,
            PrimitiveType.INTERVAL,
            PrimitiveType.TIMETZ,
            PrimitiveType.BIT,
            PrimitiveType.BIGNUM,
            PrimitiveType.NULL,
            StructType.EMPTY,
            TupleType.EMPTY);
    private static final String TWO_TO_THE_64 = "CAST(18446744073709551616 AS HUGEINT)";

    private BlockFormat() {}

    /** The select list that encodes {@code columns} for a block. */
    static String createEncodingSelectList(List<Column> columns) {
        return createSelectList(columns, (column, name) -> {
            // Integer sums are HUGEINT, and two 64-bit halves are much faster than text.
            if (column.type() == PrimitiveType.HUGEINT) {
                return "CAST(%1$s >> 64 AS BIGINT) AS %2$s_high, CAST(%1$s & 18446744073709551615 AS UBIGINT) AS %2$s"
                        .formatted(column.toSql(), name);
            }
            Type storedType =
                    column.type().transform(type -> TEXT_ENCODED_TYPES.contains(type) ? PrimitiveType.VARCHAR : type);
            return (storedType.equals(column.type()) ? column.toSql() : Sql.buildCast(column.toSql(), storedType))
                    + " AS " + name;
        });
    }

    /** A query that decodes the rows of {@code blocks}. */
    static String createReadQuery(List<Column> columns, List<Path> blocks) {
        if (blocks.isEmpty()) {
            return FragmentSql.renderEmptyQuery(columns);
        }
        String decoded = createSelectList(
                columns,
                (column, name) -> (column.type() == PrimitiveType.HUGEINT
                                ? "(CASE WHEN %1$s_high < 0 THEN (%1$s_high + 1) * %2$s + (%1$s - %2$s) ELSE %1$s_high * %2$s + %1$s END)"
                                        .formatted(name, TWO_TO_THE_64)
                                : Sql.buildCast(name, column.type()))
                        + " AS " + column.toSql());
        return "SELECT " + decoded + " FROM read_parquet(" + Sql.quoteLiteralList(blocks)
                + ", hive_partitioning = false)";
    }

    private static String createSelectList(List<Column> columns, BiFunction<Column, String, String> toSelectItem) {
        return columns.isEmpty()
                ? FragmentSql.PLACEHOLDER_COLUMN
                : IntStream.range(0, columns.size())
                        .mapToObj(index -> toSelectItem.apply(columns.get(index), "c" + index))
                        .collect(joining(", "));
    }
}
