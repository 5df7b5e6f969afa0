package dev.adaptivequery.connector.committer;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Rejects an output path that is not a usable directory, or whose files would become part of another table. */
record OutputPathValidator(ObjectStore store, OutputDirectory directory) {
    private static final int MAX_LISTED_CHILDREN = 1_000;
    private static final int MAX_LISTED_PARTITIONS = 100_000;
    private static final Pattern INVALID_SEGMENT = Pattern.compile("(^|/)\\.{0,2}/");

    /** The file names of Spark, Flink, DuckDB and Hive. */
    private static final Pattern PART_FILE_NAME =
            Pattern.compile("part[-.][^/]*\\d[^/]*|data_\\d+\\.[^/]+|\\d{6}_\\d+[^/]*");

    /** Sends no request, because a store may interpret such a key as another one. */
    void validateKey() {
        Location root = directory.root();
        if (root.bucket() != null && INVALID_SEGMENT.matcher(root.key()).find()) {
            throw QueryFailure.ofSafe(
                    FailureReason.InvalidSpec,
                    "The output path, " + root
                            + ", has a segment that is empty or consists of dots. Check for a double slash or an unset variable.");
        }
    }

    /** Returns independent checks, each of which sends requests. */
    List<Runnable> createChecks() {
        Location root = directory.root();
        List<Runnable> checks = new ArrayList<>();
        checks.add(this::checkNotAFile);
        checks.add(() -> TableFormatDetector.detectInParents(store, root).ifPresent(format -> {
            throw CommitPlanner.createTableFormatError(root, format);
        }));
        OutputDirectory resolved =
                root.bucket() == null ? new OutputDirectory(Locations.canonicalize(root)) : directory;
        for (Location ancestor : resolved.getAncestors()) {
            String relativePath = ancestor.relativize(resolved.root());
            if (!FileNames.hasHiddenSegment(relativePath)) {
                checks.add(() -> checkAncestor(ancestor, relativePath));
            }
        }
        return checks;
    }

    private void checkNotAFile() {
        Location file = directory.root().withKey(directory.root().key().replaceFirst("/$", ""));
        if (!file.key().isEmpty()
                && Permissions.callIfPermitted(() -> store.stat(file).isPresent(), false)) {
            throw createError(file + " already exists and is a file, but output.path names a directory of part files.");
        }
    }

    /** @param relativePath of the output directory, relative to {@code ancestor} */
    private void checkAncestor(Location ancestor, String relativePath) {
        String childName = relativePath.substring(0, relativePath.indexOf('/') + 1);
        Optional<PartitionDirectory> partition = parsePartition(childName);
        int maxCount = partition.isPresent() ? MAX_LISTED_PARTITIONS : MAX_LISTED_CHILDREN;
        List<String> children = Permissions.callIfPermitted(() -> store.listChildren(ancestor, maxCount), List.of());
        List<String> siblings = children.stream()
                .filter(name -> !name.equals(childName) && !FileNames.isHidden(name))
                .toList();
        if (partition.isPresent() && !children.contains(childName)) {
            checkValueIsNew(ancestor, partition.get(), siblings);
        }
        boolean hasMarker =
                children.contains(OutputDirectory.SUCCESS_FILE) || children.contains(OutputDirectory.METADATA_PREFIX);
        // A directory of unrelated files, such as a working directory, is not a table.
        if (!hasMarker
                && !siblings.stream()
                        .allMatch(name -> parsePartition(name).isPresent()
                                || PART_FILE_NAME.matcher(name).matches())) {
            return;
        }
        Optional<List<String>> outputColumns =
                PartitionDirectory.parseColumnNames(hasMarker ? relativePath : childName);
        siblings.stream()
                .filter(name -> isDataFileName(name)
                        || parsePartition(name)
                                .filter(sibling -> outputColumns
                                        .filter(columns -> columns.getFirst().equals(sibling.column()))
                                        .isEmpty())
                                .isPresent())
                .findFirst()
                .filter(name -> isDataFileName(name) || holdsTableData(ancestor, name))
                .ifPresent(name -> {
                    throw createError(
                            "The output path, " + directory.root() + ", is inside the table " + ancestor
                                    + ", which holds " + name
                                    + ", and is not a partition of it. Readers of that table would read the new files too. Choose a path outside it.");
                });
    }

    private void checkValueIsNew(Location ancestor, PartitionDirectory partition, List<String> siblings) {
        PartitionValue value = PartitionValue.parse(partition.value());
        for (String name : siblings) {
            if (parsePartition(name)
                    .filter(sibling -> sibling.column().equals(partition.column())
                            && PartitionValue.parse(sibling.value()).equals(value))
                    .isPresent()) {
                throw createError(
                        "The output path, " + directory.root() + ", names the same partition value as "
                                + ancestor.resolve(name)
                                + ", so the table would hold that partition twice. Spell the path as the existing directory does.");
            }
        }
    }

    /** Distinguishes a partition from a directory such as {@code env=prod/} that holds whole tables. */
    private boolean holdsTableData(Location ancestor, String partitionName) {
        return Permissions.callIfPermitted(
                () -> store.list(ancestor.resolve(partitionName))
                        .limit(MAX_LISTED_CHILDREN)
                        .map(object -> ancestor.relativize(object.location()))
                        .anyMatch(key -> !FileNames.isHidden(key)
                                && PartitionDirectory.parsePath(key).isPresent()),
                false);
    }

    private static boolean isDataFileName(String name) {
        return FileNames.findFormat(name).isPresent()
                || PART_FILE_NAME.matcher(name).matches();
    }

    private static Optional<PartitionDirectory> parsePartition(String childName) {
        return StagedResult.parseNormalizedPath(childName)
                .flatMap(directories -> directories.stream().findFirst());
    }

    private static QueryFailure createError(String message) {
        return QueryFailure.ofSafe(FailureReason.OutputRefused, message);
    }
}
