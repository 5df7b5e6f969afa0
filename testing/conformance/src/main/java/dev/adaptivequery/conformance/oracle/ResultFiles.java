package dev.adaptivequery.conformance.oracle;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The data files of an output directory, in name order. */
record ResultFiles(Path directory, List<Path> files) {
    static ResultFiles listFiles(Path directory) {
        if (!Files.isDirectory(directory)) {
            return new ResultFiles(directory, List.of());
        }
        try (Stream<Path> paths = Files.walk(directory)) {
            return new ResultFiles(
                    directory,
                    paths.filter(Files::isRegularFile)
                            .filter(file -> Streams.stream(directory.relativize(file))
                                    .noneMatch(part -> part.toString().matches("[._][^=]*")))
                            .sorted()
                            .toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean isPartitioned() {
        return directory.relativize(files.getFirst()).getNameCount() > 1;
    }

    boolean isParquet() {
        return hasExtension(".parquet");
    }

    /** A query for the rows. CSV and partition values come as text; JSON needs the expected columns to be read. */
    String buildQuery(List<Column> expected) {
        String arguments =
                Sql.quoteLiteralList(files) + ", hive_types_autocast = false, hive_partitioning = " + isPartitioned();
        if (isParquet()) {
            return "FROM read_parquet(" + arguments + ")";
        }
        if (hasExtension(".csv")) {
            return "FROM read_csv(" + arguments
                    + ", header = true, delim = ',', quote = '\"', all_varchar = true, allow_quoted_nulls = false)";
        }
        String columns = expected.stream()
                .map(column -> Sql.quoteLiteral(column.name()) + ": "
                        + Sql.quoteLiteral(column.type().toString()))
                .collect(joining(", ", "{", "}"));
        return "FROM read_json(" + arguments + ", format = 'newline_delimited', columns = " + columns + ")";
    }

    private boolean hasExtension(String extension) {
        return files.getFirst().getFileName().toString().contains(extension);
    }
}
