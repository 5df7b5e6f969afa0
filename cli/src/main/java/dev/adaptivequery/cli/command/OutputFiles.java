package dev.adaptivequery.cli.command;

import dev.adaptivequery.cli.exit.CliException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes the CLI's own output files: reports and histories. */
final class OutputFiles {
    private OutputFiles() {}

    static void write(Path file, byte[] content) {
        try {
            Path directory = file.toAbsolutePath().getParent();
            if (directory != null && !Files.isDirectory(directory)) {
                Files.createDirectories(directory);
            }
            Files.write(file, content);
        } catch (IOException e) {
            throw CliException.ofFileError("write", file, e);
        }
    }
}
