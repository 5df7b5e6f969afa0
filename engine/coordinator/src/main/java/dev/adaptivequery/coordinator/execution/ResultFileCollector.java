package dev.adaptivequery.coordinator.execution;

import static java.util.Objects.requireNonNull;

import dev.adaptivequery.connector.spi.WrittenFiles;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.protocol.TaskResult;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Collects the files that the successful attempts of a result stage staged, and keeps only the first {@code
 * previewRows} rows of their previews.
 */
final class ResultFileCollector {
    private final int previewRows;
    private final NavigableMap<Integer, WrittenFiles> filesByTask = new TreeMap<>();
    private final NavigableSet<Integer> tasksWithPreview = new TreeSet<>();

    ResultFileCollector(int previewRows) {
        this.previewRows = previewRows;
    }

    /** Returns the files in {@code result}, or empty if they are missing or belong to another attempt. */
    static Optional<WrittenFiles> findOwnFiles(TaskAttempt attempt, TaskResult result) {
        return Optional.ofNullable(result.writtenFiles())
                .filter(files ->
                        files.taskIndex() == attempt.taskIndex() && files.attempt() == attempt.attemptNumber());
    }

    void addFiles(WrittenFiles files) {
        filesByTask.put(files.taskIndex(), files);
        tasksWithPreview.add(files.taskIndex());
        int remainingRows = previewRows;
        for (int taskIndex : List.copyOf(tasksWithPreview)) {
            WrittenFiles taskFiles = requireNonNull(filesByTask.get(taskIndex));
            int retainedRows = Math.min(remainingRows, taskFiles.preview().size());
            if (retainedRows < taskFiles.preview().size()) {
                filesByTask.put(
                        taskIndex,
                        new WrittenFiles(
                                taskIndex,
                                taskFiles.attempt(),
                                taskFiles.rowCount(),
                                taskFiles.files(),
                                List.copyOf(taskFiles.preview().subList(0, retainedRows))));
            }
            if (retainedRows == 0) {
                tasksWithPreview.remove(taskIndex);
            }
            remainingRows -= retainedRows;
        }
    }

    List<WrittenFiles> getWrittenFiles() {
        return List.copyOf(filesByTask.values());
    }
}
