package dev.adaptivequery.connector.files.write;

import dev.adaptivequery.connector.committer.PartitionDirectory;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.RedactableText;
import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.Type;

/**
 * A constraint that depends on the result's values, and so is checked by each result task.
 *
 * @param violationSql true for a row that must not be written
 * @param message the error, which quotes no value
 */
record RowCheck(String violationSql, RedactableText message) {

    /** Readers take the value of {@code partition}'s column from the output path, and ignore the value in the file. */
    static RowCheck ofPathPartition(PartitionDirectory partition, String valueSql, Type type) {
        RedactableText message = RedactableText.ofSafe(
                "The output path has the directory " + partition.formatName() + ", from which readers take the column "
                        + partition.column()
                        + ", but the result has a different value in that column. Filter the rows, rename the column, or use output.partitionBy.");
        if (partition.value() == null) {
            return new RowCheck(valueSql + " IS NOT NULL", message);
        }
        String literal = Sql.quoteLiteral(partition.value());
        String isEqual = "encode(CAST(%s AS VARCHAR)) = encode(%s)".formatted(valueSql, literal);
        Type family = TypeConversions.getFamily(type);
        if (family == PrimitiveType.DOUBLE || family == PrimitiveType.BOOLEAN || family.isTimestamp()) {
            // A cast to the column's type may round the text, which the comparison in the family's type detects.
            isEqual += " OR (%1$s = TRY_CAST(%2$s AS %3$s) AND CAST(%1$s AS %4$s) = TRY_CAST(%2$s AS %4$s))"
                    .formatted(valueSql, literal, type, family);
        }
        return new RowCheck("(" + isEqual + ") IS NOT TRUE", message);
    }
}
