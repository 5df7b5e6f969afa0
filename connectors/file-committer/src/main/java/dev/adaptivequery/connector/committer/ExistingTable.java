package dev.adaptivequery.connector.committer;

import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The files whose schema a write must match, as planning finds them.
 *
 * @param root the output directory, or the table of which it is a partition
 * @param files in key order: one file of each job that wrote the table or of each indexed schema, thinned out evenly if there are many
 * @param versions as in {@link dev.adaptivequery.connector.spi.WritePlan}
 */
public record ExistingTable(Location root, List<StoredObject> files, List<Long> versions) {
    /** Spark and this committer put the job's id after the file's number. All files of one job have one schema. */
    private static final Pattern JOB_ID = Pattern.compile("part-\\d+-(\\p{XDigit}{8}-[-\\p{XDigit}]{27})");

    /**
     * Sends no request for a write that replaces a whole table.
     *
     * @param maxFiles the maximum size of {@link #files}
     * @throws QueryFailure if the output directory is a partition of a table with other partition columns
     */
    public static ExistingTable list(OutputTarget target, ObjectStore store, OutputDirectory directory, int maxFiles) {
        boolean retainsData = target.mode().retainsData();
        if (!retainsData && directory.getEnclosingTables().isEmpty()) {
            return new ExistingTable(directory.root(), List.of(), List.of());
        }
        List<CommitLogState> states =
                new TableLogs(store, directory, CommitLog.DEFAULT_OWNER_TIMEOUT).recoverPendingCommits();
        List<Long> versions = states.stream().map(CommitLogState::lastCompleted).toList();
        Optional<Location> enclosingTable = findEnclosingTable(store, directory, versions);
        Optional<ExistingTable> table = enclosingTable.flatMap(root -> Permissions.callIfPermitted(
                () -> Optional.of(new ExistingTable(
                        root,
                        sampleFiles(
                                listPartitions(target, store, root, directory.root()), store, root, target, maxFiles),
                        versions)),
                Optional.empty()));
        return table.orElseGet(() -> new ExistingTable(
                directory.root(),
                retainsData
                        ? sampleFiles(store.list(directory.root()), store, directory.root(), target, maxFiles)
                        : List.of(),
                versions));
    }

    /** Directories such as {@code table=orders/} look like partitions too, so the parent must have been written as a table. */
    private static Optional<Location> findEnclosingTable(
            ObjectStore store, OutputDirectory directory, List<Long> versions) {
        List<OutputDirectory> tables = directory.getEnclosingTables();
        for (int index = tables.size() - 1; index >= 0; index--) {
            OutputDirectory table = tables.get(index);
            if (versions.get(index + 1) > 0
                    || Permissions.callIfPermitted(
                            () -> store.stat(table.getSuccessFile()).isPresent(), false)) {
                return Optional.of(table.root());
            }
        }
        return Optional.empty();
    }

    /** Lists the files in the partitions of {@code root} that the write to {@code output} does not replace as a whole. */
    private static Stream<StoredObject> listPartitions(
            OutputTarget target, ObjectStore store, Location root, Location output) {
        List<String> columns = new ArrayList<>(
                PartitionDirectory.parseColumnNames(root.relativize(output)).orElseThrow());
        columns.addAll(StagedResult.getPartitionColumns(target));
        return store.list(root)
                .filter(object -> target.mode().retainsData() || !output.contains(object.location()))
                .filter(object -> isPartitionFile(root, object, columns, target));
    }

    private static boolean isPartitionFile(
            Location root, StoredObject object, List<String> expectedColumns, OutputTarget target) {
        String key = root.relativize(object.location());
        FileKind kind = FileKind.of(key, target.format());
        Optional<List<String>> columns = PartitionDirectory.parseColumnNames(key);
        if (columns.isEmpty() || !(kind.isTableData() || kind == FileKind.OTHER_FORMAT)) {
            return false;
        }
        if (kind == FileKind.OTHER_FORMAT || !columns.get().equals(expectedColumns)) {
            throw QueryFailure.ofSafe(
                    FailureReason.OutputRefused,
                    "The output path is a partition of the table " + root + ", which holds " + object.location()
                            + ", but the query writes " + new WriterOptions(target).getFormatName()
                            + " files that are partitioned by " + expectedColumns + ".");
        }
        return true;
    }

    /** Files with an unknown extension count only if there are no others, since they may then be the table's data. */
    private static List<StoredObject> sampleFiles(
            Stream<StoredObject> listing, ObjectStore store, Location root, OutputTarget target, int maxFiles) {
        Set<String> jobIds = new HashSet<>();
        List<StoredObject> dataFiles = new ArrayList<>();
        List<StoredObject> otherFiles = new ArrayList<>();
        listing.filter(object -> object.size() > 0 && !FileNames.isHidden(root.relativize(object.location())))
                .forEach(object -> {
                    FileKind kind = FileKind.of(root.relativize(object.location()), target.format());
                    Matcher jobId = JOB_ID.matcher(object.location().getFileName());
                    if (kind.isTableData() && (!jobId.lookingAt() || jobIds.add(jobId.group(1)))) {
                        dataFiles.add(object);
                    } else if (kind == FileKind.UNRELATED && otherFiles.size() < maxFiles) {
                        otherFiles.add(object);
                    }
                });
        List<StoredObject> schemaFiles = SchemaIndex.selectSchemaFiles(store, root, dataFiles);
        if (schemaFiles.size() <= maxFiles) {
            return schemaFiles.isEmpty() ? otherFiles : schemaFiles;
        }
        return LongStream.range(0, maxFiles)
                .mapToObj(index -> schemaFiles.get((int) (index * (schemaFiles.size() - 1) / (maxFiles - 1))))
                .toList();
    }
}
