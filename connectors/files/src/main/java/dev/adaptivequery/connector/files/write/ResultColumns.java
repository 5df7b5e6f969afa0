package dev.adaptivequery.connector.files.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.adaptivequery.connector.committer.PartitionDirectory;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.Preview;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.OpaqueType;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds SQL for the result's columns. It references them by position, because their names need not be unique. */
final class ResultColumns {
    private static final int MAX_DIRECTORY_NAME_BYTES = 255;

    private final List<Column> columns;

    private final List<Integer> partitionColumnIndexes = new ArrayList<>();

    /** @throws QueryFailure if {@code partitionBy} is invalid for {@code columns} */
    ResultColumns(OutputTarget target, List<Column> columns) {
        this.columns = columns;

        if (target.directory() != null) {
            target.partitionBy().forEach(name -> partitionColumnIndexes.add(findPartitionColumnIndex(name)));
        }
        if (partitionColumnIndexes.size() == columns.size()) {
            throw createPartitionByError("it names every column of the result, which leaves none for the files");
        }
    }

    private int findPartitionColumnIndex(String name) {
        List<Integer> matches = streamColumnIndexes()
                .filter(columnIndex -> columns.get(columnIndex).name().equalsIgnoreCase(name))
                .boxed()
                .toList();
        if (matches.size() != 1) {
            throw createPartitionByError("the result has " + (matches.isEmpty() ? "no" : "more than one")
                    + " column named " + name + ". Its columns are "
                    + columns.stream().map(Column::name).toList());
        }
        Type type = columns.get(matches.getFirst()).type();
        if (!isPartitionType(type)) {
            throw createPartitionByError(name + " is of type " + type + ", which cannot name a directory");
        }
        if (name.startsWith(".")) {
            throw createPartitionByError(name + " starts with a dot, so readers would skip its directories as hidden");
        }
        if (partitionColumnIndexes.contains(matches.getFirst())) {
            throw createPartitionByError(name + " is named twice");
        }
        return matches.getFirst();
    }

    private static boolean isPartitionType(Type type) {
        boolean isGeometry = type instanceof OpaqueType(String text) && text.startsWith("GEOMETRY");
        return !type.isNested() && type != PrimitiveType.BLOB && type != PrimitiveType.VARIANT && !isGeometry;
    }

    private static QueryFailure createPartitionByError(String problem) {
        return QueryFailure.ofSafe(FailureReason.InvalidSpec, "output.partitionBy: " + problem + ".");
    }

    int getColumnCount() {
        return columns.size();
    }

    int getPartitionColumnCount() {
        return partitionColumnIndexes.size();
    }

    /** The query as a FROM item with positional column names. */
    String buildRelationSql(String query) {
        return "(" + query + ") AS result(" + joinExpressions(streamColumnIndexes(), columnIndex -> "c" + columnIndex)
                + ")";
    }

    /** Each value as text, truncated with an ellipsis. */
    String buildPreviewSelectList() {
        return joinExpressions(
                streamColumnIndexes(),
                columnIndex -> "CASE WHEN length(%1$s) > %2$s THEN left(%1$s, %2$s) || '…' ELSE %1$s END"
                        .formatted(buildTextCast(columnIndex), Preview.MAX_VALUE_CHARACTERS));
    }

    /** A partition value as the bytes of its text, so that no collation makes two different values equal. */
    String buildPartitionKeySql(int level) {
        return "encode(" + buildTextCast(partitionColumnIndexes.get(level)) + ")";
    }

    String formatPartitionPath(List<@Nullable String> values) {
        List<PartitionDirectory> directories = new ArrayList<>();
        for (int level = 0; level < values.size(); level++) {
            PartitionDirectory directory = new PartitionDirectory(
                    columns.get(partitionColumnIndexes.get(level)).name(), values.get(level));
            if ("".equals(directory.value())) {
                throw QueryFailure.ofSafe(
                        FailureReason.OutputRefused,
                        "The partition column " + directory.column()
                                + " holds an empty string, which Spark and Hive cannot"
                                + " read from a directory's name. Replace it, for example with nullif("
                                + directory.column()
                                + ", '').");
            }
            if (directory.formatName().getBytes(UTF_8).length > MAX_DIRECTORY_NAME_BYTES) {
                throw QueryFailure.ofSafe(
                        FailureReason.LimitExceeded,
                        "A value of the partition column " + directory.column()
                                + " makes a directory name of more than " + MAX_DIRECTORY_NAME_BYTES + " bytes.");
            }
            directories.add(directory);
        }
        return PartitionDirectory.formatPath(directories);
    }

    private IntStream streamColumnIndexes() {
        return IntStream.range(0, columns.size());
    }

    private static String joinExpressions(IntStream columnIndexes, IntFunction<String> expression) {
        return columnIndexes.mapToObj(expression).collect(joining(", "));
    }

    private static String buildTextCast(int columnIndex) {
        return "CAST(" + buildColumnReference(columnIndex) + " AS VARCHAR)";
    }

    /** Qualified, so that a user's alias of the same name cannot shadow it. */
    static String buildColumnReference(int columnIndex) {
        return "result.c" + columnIndex;
    }
}
