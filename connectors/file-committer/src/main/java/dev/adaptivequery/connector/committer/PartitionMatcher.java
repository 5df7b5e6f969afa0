package dev.adaptivequery.connector.committer;

import com.google.common.base.Splitter;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.RedactableText;
import dev.adaptivequery.types.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Maps a result's partitions to the existing directories that denote the same values. */
final class PartitionMatcher {
    private final OutputTarget target;
    private final Location root;
    private final List<PartitionColumnStyle> styles = new ArrayList<>();
    private final Map<ChildKey, SortedSet<String>> directoryNames = new HashMap<>();
    private String lastPath = "";

    private record ChildKey(List<PartitionDirectory> parent, PartitionValue value) {}

    PartitionMatcher(OutputTarget target, Location root) {
        this.target = target;
        this.root = root;
    }

    /** @param path of a data file's directory, which has one level for each column of {@code partitionBy} */
    void addExistingPartition(String path) {
        if (path.equals(lastPath)) {
            return;
        }
        lastPath = path;
        List<PartitionDirectory> directories =
                PartitionDirectory.parsePath(path).orElseThrow();
        List<String> names = Splitter.on('/').splitToList(path);
        for (int level = 0; level < directories.size(); level++) {
            PartitionDirectory directory = directories.get(level);
            if (level == styles.size()) {
                styles.add(new PartitionColumnStyle(directory.column()));
            }
            styles.get(level).addDirectory(directory);
            directoryNames
                    .computeIfAbsent(createKey(directories.subList(0, level), directory.value()), _ -> new TreeSet<>())
                    .add(names.get(level));
        }
    }

    private static ChildKey createKey(List<PartitionDirectory> parent, @Nullable String value) {
        return new ChildKey(
                parent.stream().map(PartitionDirectory::normalizeColumn).toList(), PartitionValue.parse(value));
    }

    /**
     * Returns the path in which the rows of {@code partition} belong.
     *
     * @param resultColumns a partition column that is not among them counts as text
     * @param lastWriteColumns the partition columns of the last write to the table, or none if they are unknown
     * @throws QueryFailure if a value does not fit the column, or it is ambiguous which directory it belongs to
     */
    String matchPartition(
            List<PartitionDirectory> partition, List<Column> resultColumns, Supplier<List<Column>> lastWriteColumns) {
        if (styles.isEmpty()) {
            return PartitionDirectory.formatPath(partition);
        }
        String path = "";
        for (int level = 0; level < partition.size(); level++) {
            PartitionColumnStyle style = styles.get(level);
            PartitionDirectory directory = new PartitionDirectory(
                    style.getColumnName(), partition.get(level).value());
            List<PartitionDirectory> parent = PartitionDirectory.parsePath(path).orElseThrow();
            Type type = Column.findByName(resultColumns, directory.column())
                    .map(Column::type)
                    .orElse(PrimitiveType.VARCHAR);
            path += (isText(type)
                            ? matchText(parent, directory, style, lastWriteColumns)
                            : matchValue(parent, directory, style, type))
                    + "/";
        }
        return path;
    }

    private static boolean isText(Type type) {
        return !type.isNumeric() && !type.isTimestamp() && type != PrimitiveType.DATE && type != PrimitiveType.BOOLEAN;
    }

    /** Text matches only the same text. */
    private String matchText(
            List<PartitionDirectory> parent,
            PartitionDirectory directory,
            PartitionColumnStyle style,
            Supplier<List<Column>> lastWriteColumns) {
        List<String> equalValues = findEqualValues(parent, directory.value());
        Optional<String> sameText = equalValues.stream()
                .filter(name -> Objects.equals(decodeValue(name), directory.value()))
                .findFirst();
        if (sameText.isPresent()) {
            return sameText.get();
        }
        PartitionValue value = PartitionValue.parse(directory.value());
        boolean mayBeDuplicate =
                !equalValues.isEmpty() && value.kind() != PartitionValue.Kind.SPECIAL && !style.hasMixedKinds();
        if ((mayBeDuplicate || style.isTypeChangedBy(value))
                && !target.mergeSchema()
                && Column.findByName(lastWriteColumns.get(), directory.column())
                        .filter(column -> isText(column.type()))
                        .isEmpty()) {
            throw createMismatchError(
                    directory,
                    PrimitiveType.VARCHAR,
                    mayBeDuplicate ? equalValues.getFirst() : style.getExampleName(),
                    "Cast the column to the type of the table's values, or set output.mergeSchema to true to add the text as a partition of its own.");
        }
        return directory.formatName();
    }

    private String matchValue(
            List<PartitionDirectory> parent, PartitionDirectory directory, PartitionColumnStyle style, Type type) {
        String value = directory.value() == null
                ? null
                : style.convertValue(directory.value())
                        .orElseThrow(
                                () -> createMismatchError(
                                        directory,
                                        type,
                                        style.getExampleName(),
                                        "Cast the column to the type of the table's values, or replace the table with mode OverwriteAll."));
        List<String> equalValues = findEqualValues(parent, value);
        if (equalValues.isEmpty()) {
            return new PartitionDirectory(directory.column(), value).formatName();
        }
        String existingValue = style.hasMixedKinds() ? value : decodeValue(equalValues.getFirst());
        if (!equalValues.stream().allMatch(name -> Objects.equals(decodeValue(name), existingValue))) {
            throw createMismatchError(
                    directory,
                    type,
                    String.join(" and ", equalValues),
                    "The table's values may be distinct text. Cast the column to VARCHAR, spelled as in the directory that it belongs to.");
        }
        return equalValues.getFirst();
    }

    private List<String> findEqualValues(List<PartitionDirectory> parent, @Nullable String value) {
        return List.copyOf(directoryNames.getOrDefault(createKey(parent, value), Collections.emptySortedSet()));
    }

    private static @Nullable String decodeValue(String directoryName) {
        return PartitionDirectory.parseName(directoryName).orElseThrow().decodeValue();
    }

    /** The result's value has no directory yet, so it is a value from a table. */
    private QueryFailure createMismatchError(
            PartitionDirectory directory, Type type, String existingNames, String advice) {
        return new QueryFailure(
                FailureReason.OutputRefused,
                RedactableText.ofSafe("The result has the partition " + directory.column() + "=")
                        .appendUnsafe(String.valueOf(directory.value()))
                        .appendSafe(" of type " + type + ", but " + root + " has " + existingNames + ". " + advice));
    }
}
