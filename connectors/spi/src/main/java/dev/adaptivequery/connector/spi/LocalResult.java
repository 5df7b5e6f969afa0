package dev.adaptivequery.connector.spi;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files that one result task wrote to its scratch directory and has not uploaded yet.
 *
 * @param preview the task's first rows, as text
 */
public record LocalResult(long rowCount, List<LocalResult.LocalFile> files, List<List<@Nullable String>> preview) {
    /** @param partitionPath as in {@link WrittenFiles.StagedFile} */
    public record LocalFile(Path path, String partitionPath, long sizeBytes) {}
}
