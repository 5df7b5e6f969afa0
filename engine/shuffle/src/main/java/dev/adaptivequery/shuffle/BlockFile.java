package dev.adaptivequery.shuffle;

import java.nio.file.Path;

/**
 * A block that a task has written to its scratch space.
 *
 * @param memoryBytes the size of its rows once decoded
 */
public record BlockFile(int partition, Path path, long rowCount, long memoryBytes) {}
