package dev.adaptivequery.analyzer.catalog;

import static java.util.stream.Collectors.joining;

import dev.adaptivequery.connector.parquet.ParquetStubFile;
import dev.adaptivequery.connector.spi.TableMetadata;
import dev.adaptivequery.connector.spi.TableMetadata.Field;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A view of a Parquet file that has a table's schema and statistics but no data. DuckDB plans on it as it would on the
 * table: its join order depends on the row count, and on the distinct counts that it derives from integer ranges.
 *
 * @param textEncodedColumns the columns whose types Parquet cannot represent. The file declares them as text and the
 *     view casts them back, so the plan's scan expects text
 */
record SchemaStub(Path file, Set<String> textEncodedColumns) {
    /** Writes {@code file}, and creates or replaces the temporary view {@code tableName}. */
    static SchemaStub create(Session session, String tableName, TableMetadata metadata, Path file) {
        String scan = "read_parquet(" + Sql.quoteLiteral(file.toString()) + ", hive_partitioning = false)";
        writeSchema(session, file, metadata.getColumns());
        List<Column> storedColumns = session.describe("SELECT * FROM " + scan);
        List<Column> encodedColumns = new ArrayList<>();
        List<Field> stubFields = new ArrayList<>();
        for (Field field : metadata.fields()) {
            Column column = field.column();
            if (storedColumns.get(stubFields.size()).type().equals(column.type())) {
                stubFields.add(field);
            } else {
                encodedColumns.add(column);
                stubFields.add(new Field(new Column(column.name(), PrimitiveType.VARCHAR), field.fieldId(), null));
            }
        }
        TableMetadata stubMetadata = new TableMetadata(stubFields, metadata.rowCount());
        String replaceClause = "";
        if (!encodedColumns.isEmpty()) {
            writeSchema(session, file, stubMetadata.getColumns());
            replaceClause = "REPLACE (" + toCastList(encodedColumns, Column::toSql) + ")";
        }
        ParquetStubFile.replaceStatistics(file, stubMetadata);
        session.execute("CREATE OR REPLACE TEMPORARY VIEW %s AS SELECT * %s FROM %s"
                .formatted(Sql.quoteIdentifier(tableName), replaceClause, scan));
        return new SchemaStub(file, encodedColumns.stream().map(Column::name).collect(Collectors.toSet()));
    }

    private static void writeSchema(Session session, Path file, List<Column> columns) {
        session.execute("COPY (SELECT %s) TO %s (FORMAT parquet)"
                .formatted(toCastList(columns, _ -> "NULL"), Sql.quoteLiteral(file.toString())));
    }

    private static String toCastList(List<Column> columns, Function<Column, String> toValueSql) {
        return columns.stream()
                .map(column -> Sql.buildCast(toValueSql.apply(column), column.type()) + " AS " + column.toSql())
                .collect(joining(", "));
    }
}
