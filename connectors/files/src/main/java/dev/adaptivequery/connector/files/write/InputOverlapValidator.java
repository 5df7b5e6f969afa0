package dev.adaptivequery.connector.files.write;

import dev.adaptivequery.connector.committer.FileNames;
import dev.adaptivequery.connector.committer.Locations;
import dev.adaptivequery.connector.committer.PartitionDirectory;
import dev.adaptivequery.connector.committer.WriterOptions;
import dev.adaptivequery.connector.files.listing.Glob;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.connector.spi.WriteRequest;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Rejects an output whose files would become part of one of the query's input tables without being a write to it. */
final class InputOverlapValidator {
    private InputOverlapValidator() {}

    static void validateInputTables(OutputTarget target, Location directory, WriteRequest request) {
        Location output = Locations.canonicalize(directory).asDirectory();
        for (TableSource table : request.inputTables()) {
            Location path = table.location();
            Glob glob = new Glob(path.key());
            boolean isLiteral =
                    !glob.hasWildcards() || Locations.canonicalize(path).contains(output);
            Location tableDirectory = (isLiteral ? path : path.withKey(glob.getDirectory())).asDirectory();
            Location canonicalDirectory = Locations.canonicalize(tableDirectory);
            if (!canonicalDirectory.contains(output)) {
                continue;
            }
            String relativePath = canonicalDirectory.relativize(output);
            List<Location> inputFiles = request.inputFiles().stream()
                    .filter(tableDirectory::contains)
                    .toList();
            if (!FileNames.isHidden(relativePath)
                    && !isTableOrPartition(relativePath, tableDirectory, inputFiles)
                    && (isLiteral
                            || matchesOutputFiles(glob, target, tableDirectory.resolve(relativePath), inputFiles))) {
                throw QueryFailure.ofSafe(
                        FailureReason.OutputRefused,
                        "The output path, " + directory + ", is inside the input table " + table.name() + " at " + path
                                + ", and is not a partition of it. Readers of that table would read the new files too. Choose a path outside it.");
            }
        }
    }

    private static boolean isTableOrPartition(String relativePath, Location tableDirectory, List<Location> inputFiles) {
        return PartitionDirectory.parseColumnNames(relativePath)
                .filter(columns -> columns.isEmpty()
                        || inputFiles.stream()
                                .allMatch(file -> PartitionDirectory.parseColumnNames(tableDirectory.relativize(file))
                                        .filter(fileColumns -> Collections.indexOfSubList(fileColumns, columns) == 0)
                                        .isPresent()))
                .isPresent();
    }

    /** A glob that matches no file selects directories instead, so its present matches are part of the test. */
    private static boolean matchesOutputFiles(
            Glob glob, OutputTarget target, Location output, List<Location> inputFiles) {
        String partitionPath = PartitionDirectory.formatPath(target.partitionBy().stream()
                .map(column -> new PartitionDirectory(column, null))
                .toList());
        Location outputFile = output.resolve(
                partitionPath + "part-000000-" + target.queryId() + new WriterOptions(target).getFileExtension());
        List<StoredObject> candidates = Stream.concat(inputFiles.stream(), Stream.of(outputFile))
                .map(file -> new StoredObject(file, 1, ""))
                .toList();
        return glob.selectFiles(candidates).contains(candidates.getLast());
    }
}
