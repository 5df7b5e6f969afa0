package dev.adaptivequery.connector.committer;

import static java.util.stream.Collectors.toSet;

import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.WrittenFiles;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The files that a query's result tasks reported, validated and with their final keys.
 *
 * @param files in row order; for a result without rows, the one file that holds its schema
 */
record StagedResult(long rowCount, List<StagedResult.PendingFile> files) {
    /** Limits a commit manifest to about 50 MB, and file numbers to six digits. */
    static final int MAX_FILES = 250_000;

    static final StagedResult EMPTY = new StagedResult(0, List.of());

    /** @param partitionPath escaped directories with a trailing slash, or empty */
    record PendingFile(String stagedName, String partitionPath, String fileName, long sizeBytes) {
        String getKey() {
            return partitionPath + fileName;
        }
    }

    /** @param tasks sorted by task index */
    static StagedResult of(OutputTarget target, List<WrittenFiles> tasks) {
        List<WrittenFiles> nonEmptyTasks =
                tasks.stream().filter(task -> task.rowCount() > 0).toList();
        String suffix = "-" + target.queryId() + new WriterOptions(target).getFileExtension();
        List<String> columns = getPartitionColumns(target);
        List<PendingFile> files = new ArrayList<>();
        for (WrittenFiles task : nonEmptyTasks.isEmpty() ? tasks.subList(0, 1) : nonEmptyTasks) {
            if (task.files().isEmpty()) {
                throw task.createInvalidReportError("no file");
            }
            if (files.size() + task.files().size() > MAX_FILES) {
                throw QueryFailure.ofSafe(
                        FailureReason.LimitExceeded,
                        "The result has more than " + MAX_FILES + " files. Partition it by columns with fewer values,"
                                + " ORDER BY the partition columns, or raise output.targetFileSize.");
            }
            for (int index = 0; index < task.files().size(); index++) {
                WrittenFiles.StagedFile file = task.files().get(index);
                files.add(new PendingFile(
                        OutputDirectory.formatStagedName(task.taskIndex(), task.attempt(), index),
                        validatePartitionPath(task, file.partitionPath(), columns),
                        String.format(Locale.ROOT, "part-%06d", files.size()) + suffix,
                        file.sizeBytes()));
            }
        }
        return new StagedResult(tasks.stream().mapToLong(WrittenFiles::rowCount).sum(), files);
    }

    /** Returns the partitions that have rows, with normalized column names. */
    Set<List<PartitionDirectory>> getWrittenPartitions() {
        return rowCount == 0
                ? Set.of()
                : files.stream()
                        .map(file -> parseNormalizedPath(file.partitionPath).orElseThrow())
                        .collect(toSet());
    }

    static Optional<List<PartitionDirectory>> parseNormalizedPath(String path) {
        return PartitionDirectory.parsePath(path)
                .map(directories -> directories.stream()
                        .map(PartitionDirectory::normalizeColumn)
                        .toList());
    }

    /** Moves each file to the path that {@code mapper} returns for its partition. */
    StagedResult mapPartitions(Function<List<PartitionDirectory>, String> mapper) {
        Map<String, String> paths = new HashMap<>();
        return new StagedResult(
                rowCount,
                files.stream()
                        .map(file -> new PendingFile(
                                file.stagedName,
                                paths.computeIfAbsent(
                                        file.partitionPath,
                                        path -> mapper.apply(PartitionDirectory.parsePath(path)
                                                .orElseThrow())),
                                file.fileName,
                                file.sizeBytes))
                        .toList());
    }

    static List<String> getPartitionColumns(OutputTarget target) {
        return target.partitionBy().stream()
                .map(column -> column.toLowerCase(Locale.ROOT))
                .toList();
    }

    /**
     * Accepts only the canonical escaping of exactly {@code columns}, so that an executor cannot name another
     * directory.
     */
    private static String validatePartitionPath(WrittenFiles task, String path, List<String> columns) {
        if (!PartitionDirectory.parsePath(path)
                        .map(PartitionDirectory::formatPath)
                        .equals(Optional.of(path))
                || !PartitionDirectory.parseColumnNames(path).equals(Optional.of(columns))) {
            throw task.createInvalidReportError("a directory that is not one of the output's partitions");
        }
        return path;
    }
}
