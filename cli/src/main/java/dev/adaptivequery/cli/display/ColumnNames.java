package dev.adaptivequery.cli.display;

import dev.adaptivequery.api.spec.ColumnSpec;
import dev.adaptivequery.types.Column;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

public final class ColumnNames {
    private ColumnNames() {}

    /** Returns the names that DuckDB gives the columns in a file, where a second {@code a} is {@code a_1}. */
    public static List<String> deduplicateNames(List<ColumnSpec> columns) {
        Set<String> usedNames = new HashSet<>();
        List<String> names = new ArrayList<>();
        for (ColumnSpec column : columns) {
            String name = column.name();
            for (int suffix = 1; !usedNames.add(Column.normalizeName(name)); suffix++) {
                name = column.name() + "_" + suffix;
            }
            names.add(name);
        }
        return names;
    }
}
