package dev.adaptivequery.conformance.data;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/** Generates a directory once and atomically, even if a process crashes or two processes generate it concurrently. */
public final class DirectoryCache {
    private DirectoryCache() {}

    public interface Generator {
        void write(Path emptyDirectory) throws IOException, SQLException;
    }

    public static Path getOrGenerate(Path directory, Generator generator) {
        Path target = directory.toAbsolutePath().normalize();
        if (Files.isDirectory(target)) {
            return target;
        }
        try {
            Path stagingDirectory = Files.createDirectories(target.resolveSibling(
                    "." + target.getFileName() + "-" + ProcessHandle.current().pid()));
            try {
                generator.write(stagingDirectory);
                if (!Files.isDirectory(target)) {
                    Files.move(stagingDirectory, target);
                }
            } finally {
                if (Files.exists(stagingDirectory)) {
                    MoreFiles.deleteRecursively(stagingDirectory, RecursiveDeleteOption.ALLOW_INSECURE);
                }
            }
            return target;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot generate " + target, e);
        }
    }
}
