package dev.adaptivequery.connector.parquet.io;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/** Allocates file names that do not trigger DuckDB's detection of globs, partitions or compression. */
public final class ScratchDirectory {
    private final Path directory;
    private final AtomicInteger fileCount = new AtomicInteger();

    public ScratchDirectory(Path directory) {
        this.directory = directory;
    }

    public Path allocateFile(String extension) {
        int number = fileCount.getAndIncrement();
        try {
            Files.createDirectories(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return directory.resolve("part" + number + extension);
    }

    public Path writeFile(String extension, byte[] content) {
        try {
            return Files.write(allocateFile(extension), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
