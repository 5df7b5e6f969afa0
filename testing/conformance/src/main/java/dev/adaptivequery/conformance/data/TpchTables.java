package dev.adaptivequery.conformance.data;

import dev.adaptivequery.conformance.data.GeneratedTable.Field;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.util.List;

/** TPC-H from Trino's port of dbgen. */
final class TpchTables {
    private TpchTables() {}

    static List<String> getTableNames() {
        return TpchTable.getTables().stream().map(TpchTable::getTableName).toList();
    }

    static GeneratedTable<?> generateTable(String name, double scaleFactor) {
        return generateTable(TpchTable.getTable(name), scaleFactor);
    }

    private static <R extends TpchEntity> GeneratedTable<R> generateTable(TpchTable<R> table, double scaleFactor) {
        return new GeneratedTable<>(
                table.getTableName(),
                table.getColumns().stream().map(TpchTables::toField).toList(),
                table.createGenerator(scaleFactor, 1, 1));
    }

    private static <R extends TpchEntity> Field<R> toField(TpchColumn<R> column) {
        String name = column.getColumnName();
        return switch (column.getType().getBase()) {
            case IDENTIFIER ->
                new Field<>(name, "BIGINT", "BIGINT", (appender, row) -> appender.append(column.getIdentifier(row)));
            case INTEGER ->
                new Field<>(name, "INTEGER", "INTEGER", (appender, row) -> appender.append(column.getInteger(row)));
            case DATE ->
                new Field<>(name, "DATE", "DATE", (appender, row) -> appender.appendEpochDays(column.getDate(row)));
            case DOUBLE ->
                new Field<>(name, "DECIMAL(15,2)", "DOUBLE", (appender, row) -> appender.append(column.getDouble(row)));
            case VARCHAR ->
                new Field<>(name, "VARCHAR", "VARCHAR", (appender, row) -> appender.append(column.getString(row)));
        };
    }
}
