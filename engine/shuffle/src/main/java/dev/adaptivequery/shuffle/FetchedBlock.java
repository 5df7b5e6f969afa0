package dev.adaptivequery.shuffle;

import java.nio.file.Path;

/** A local copy of a block that matched its checksum. */
public record FetchedBlock(int partition, int mapIndex, Path path, long rowCount, long bytes) {}
