package dev.adaptivequery.connector.committer;

import dev.adaptivequery.connector.spi.OutputMode;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.TableFormat;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the listing of an output directory into a commit manifest or a validation error. It retains only the keys that
 * the commit changes  and the names of partitions, so an append to a directory of millions of files needs little memory.
 */
final class CommitPlanner {
    private final OutputTarget target;
    private final OutputDirectory directory;
    private final Location stagingDirectory;

    private final Predicate<StoredObject> isParquetFile;
    private final List<String> partitionColumns;
    private final Set<List<PartitionDirectory>> writtenPartitions;

    private final List<String> deletedKeys = new ArrayList<>();
    private final Map<String, Long> stagedSizes = new HashMap<>();
    private final List<String> deletedDataKeys = new ArrayList<>();
    private final Map<OutputDirectory, CommitLogState> nestedLogStates = new HashMap<>();
    private final PartitionMatcher partitionMatcher;
    private boolean hadSuccessFile;
    private boolean retainsData;
    private long retainedFileCount;
    private @Nullable QueryFailure validationError;

    /** @param isParquetFile called only for files without an extension */
    CommitPlanner(
            OutputTarget target,
            OutputDirectory directory,
            Set<List<PartitionDirectory>> writtenPartitions,
            Stream<StoredObject> listing,
            Predicate<StoredObject> isParquetFile) {
        this.target = target;
        this.directory = directory;
        this.stagingDirectory = directory.getStagingDirectory(target.queryId());
        this.partitionMatcher = new PartitionMatcher(target, directory.root());
        this.isParquetFile = isParquetFile;
        this.partitionColumns = StagedResult.getPartitionColumns(target);
        this.writtenPartitions = writtenPartitions;
        listing.forEach(this::classifyObject);
    }

    /** Returns the partition directories whose own logs had a pending commit, so that their files were not final. */
    List<OutputDirectory> getPendingPartitions() {
        return nestedLogStates.entrySet().stream()
                .filter(log -> log.getValue().hasPendingCommit())
                .map(Map.Entry::getKey)
                .toList();
    }

    /** @throws QueryFailure if the mode does not allow a write to a directory with the listed files */
    void checkValid() {
        if (validationError != null) {
            throw validationError;
        }
    }

    private void classifyObject(StoredObject object) {
        Location location = object.location();
        String key = directory.root().relativize(location);
        // Thrown immediately, because a table format explains every other validation error in the directory.
        TableFormatDetector.detectFromKey(key).ifPresent(format -> {
            throw createTableFormatError(directory.root(), format);
        });
        hadSuccessFile |= key.equals(OutputDirectory.SUCCESS_FILE);
        if (stagingDirectory.contains(location)) {
            stagedSizes.put(stagingDirectory.relativize(location), object.size());
        }
        if (!key.startsWith(OutputDirectory.METADATA_PREFIX)) {
            OutputDirectory.findByLogEntry(location)
                    .ifPresent(nested -> nestedLogStates.merge(
                            nested, CommitLogState.of(List.of(location.getFileName())), CommitLogState::merge));
        }
        FileKind kind = FileKind.of(key, target.format());
        if (kind == FileKind.HIDDEN || validationError != null) {
            return;
        }
        Optional<List<PartitionDirectory>> partition = StagedResult.parseNormalizedPath(key);
        if (kind.isTableData()
                && target.mode().retainsData()
                && PartitionDirectory.parseColumnNames(key).equals(Optional.of(partitionColumns))) {
            partitionMatcher.addExistingPartition(key.substring(0, key.lastIndexOf('/') + 1));
        }
        if (isReplaced(partition)) {
            checkDeletable(object, kind, partition.isPresent());
            deletedKeys.add(key);
            if (kind != FileKind.SIDECAR && object.size() > 0) {
                deletedDataKeys.add(key);
            }
        } else if (kind != FileKind.SIDECAR) {
            checkRetainable(location, kind, partition);
            retainsData |= kind != FileKind.UNRELATED;
            retainedFileCount++;
        }
    }

    private boolean isReplaced(Optional<List<PartitionDirectory>> partition) {
        return switch (target.mode()) {
            case ERROR_IF_EXISTS, APPEND -> false;
            case OVERWRITE, OVERWRITE_ALL -> true;
            case OVERWRITE_PARTITIONS ->
                partition.filter(writtenPartitions::contains).isPresent();
        };
    }

    private void checkDeletable(StoredObject object, FileKind kind, boolean inPartition) {
        boolean isTableFile = kind == FileKind.DATA
                || kind == FileKind.SIDECAR
                || (kind == FileKind.NO_EXTENSION
                        && target.format() == TableFormat.PARQUET
                        && isParquetFile.test(object));
        if (!isTableFile) {
            recordValidationError("Overwriting " + directory.root() + " would delete " + object.location()
                    + ", which is not " + getFormatName() + " data. Remove it, or choose another path.");
        } else if (!inPartition && kind != FileKind.SIDECAR) {
            recordValidationError("Overwriting " + directory.root() + " would delete " + object.location()
                    + ", which is in a subdirectory"
                    + " that is not a partition and may be another table. Remove it, or choose another path.");
        }
    }

    private void checkRetainable(Location location, FileKind kind, Optional<List<PartitionDirectory>> partition) {
        Optional<List<String>> columns = partition.map(directories ->
                directories.stream().map(PartitionDirectory::column).toList());
        if (target.mode() == OutputMode.ERROR_IF_EXISTS) {
            recordValidationError(directory.root() + " already exists: it holds " + location.getFileName()
                    + ". Choose another path, or set"
                    + " output.mode to "
                    + (partitionColumns.isEmpty()
                            ? "Append or Overwrite."
                            : "Append, OverwritePartitions or OverwriteAll."));
        } else if (FileNames.isUnloadManifest(location.getFileName())) {
            recordValidationError(directory.root() + " holds the Redshift or Athena manifest " + location
                    + ", whose readers would not see the new files. Remove it, or choose another path.");
        } else if (kind == FileKind.OTHER_FORMAT) {
            recordValidationError(directory.root() + " holds " + location + ", so adding " + getFormatName()
                    + " files would leave it in two formats.");
        } else if (kind != FileKind.UNRELATED
                && !columns.orElse(partitionColumns).equals(partitionColumns)) {
            recordValidationError(directory.root() + " holds " + location + ", which is partitioned by "
                    + columns.orElseThrow() + ", but output.partitionBy is " + target.partitionBy() + ".");
        }
    }

    private void recordValidationError(String message) {
        validationError = QueryFailure.ofSafe(FailureReason.OutputRefused, message);
    }

    static QueryFailure createTableFormatError(Location directory, String format) {
        return QueryFailure.ofSafe(
                FailureReason.OutputRefused,
                directory + " holds or is part of a table of " + format
                        + ". Its log, not its files, defines its contents,"
                        + " so writing files there would corrupt it or go unseen. Choose another path.");
    }

    private String getFormatName() {
        return new WriterOptions(target).getFormatName();
    }

    List<String> getDeletedKeys() {
        return deletedKeys;
    }

    /** Returns the deleted files that may hold rows. */
    List<String> getDeletedDataKeys() {
        return deletedDataKeys;
    }

    long getRetainedFileCount() {
        return retainedFileCount;
    }

    PartitionMatcher getPartitionMatcher() {
        return partitionMatcher;
    }

    CommitManifest buildManifest(StagedResult result, @Nullable TableSchema schema) {
        // A file without rows is published only if no other file provides the directory's schema.
        List<StagedResult.PendingFile> files = result.rowCount() == 0 && retainsData ? List.of() : result.files();
        for (StagedResult.PendingFile file : files) {
            if (stagedSizes.getOrDefault(file.stagedName(), -1L) != file.sizeBytes()) {
                throw QueryFailure.ofSafe(
                        FailureReason.ShuffleDataLost,
                        "The staged file " + stagingDirectory.resolve(file.stagedName())
                                + " was removed or changed before the commit. Nothing was committed.");
            }
        }
        long totalBytes =
                files.stream().mapToLong(StagedResult.PendingFile::sizeBytes).sum();
        return new CommitManifest(
                CommitManifest.BASE_VERSION,
                new CommitResult(CommitResult.VERSION, target.queryId(), result.rowCount(), files.size(), totalBytes),
                target.idempotencyKey(),
                files.stream()
                        .map(file -> new CommitManifest.FileMove(file.stagedName(), file.getKey()))
                        .toList(),
                deletedKeys,
                hadSuccessFile,
                schema,
                null);
    }
}
