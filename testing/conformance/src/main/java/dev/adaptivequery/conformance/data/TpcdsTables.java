package dev.adaptivequery.conformance.data;

import com.google.common.collect.Iterables;
import dev.adaptivequery.conformance.data.GeneratedTable.Field;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.util.Arrays;
import java.util.List;

/** TPC-DS from Trino's port of dsdgen, which gives every value as text. */
final class TpcdsTables {
    private TpcdsTables() {}

    static List<String> getTableNames() {
        return Table.getBaseTables().stream()
                .filter(table -> table != Table.DBGEN_VERSION)
                .map(Table::getName)
                .toList();
    }

    static GeneratedTable<List<String>> generateTable(String name, double scaleFactor) {
        Table table = Table.getTable(name);
        Session session = Session.getDefaultSession().withScale(scaleFactor).withTable(table);
        return new GeneratedTable<>(
                name,
                Arrays.stream(table.getColumns()).map(TpcdsTables::toField).toList(),
                Iterables.transform(Results.constructResults(table, session), rows -> rows.getFirst()));
    }

    private static Field<List<String>> toField(Column column) {
        ColumnType type = column.getType();
        String sqlType = switch (type.getBase()) {
            case IDENTIFIER -> "BIGINT";
            case INTEGER -> "INTEGER";
            case DATE -> "DATE";
            case DECIMAL ->
                "DECIMAL(%d,%d)"
                        .formatted(
                                type.getPrecision().orElseThrow(),
                                type.getScale().orElseThrow());
            case CHAR, VARCHAR, TIME -> "VARCHAR";
        };
        int position = column.getPosition();
        return new Field<>(column.getName(), sqlType, "VARCHAR", (appender, row) -> appender.append(row.get(position)));
    }
}
