package dev.adaptivequery.connector.committer;

import static java.util.stream.Collectors.toSet;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * Rejects an overwrite that would delete the query's input files or shuffle storage, also through a symbolic link or
 * another store name.
 */
final class OverwriteValidator {
    private OverwriteValidator() {}

    static void validateShuffleRoot(Location directory, Location shuffleRoot, boolean overwrites) {
        Location output = Locations.canonicalize(directory);
        Location shuffle = Locations.canonicalize(shuffleRoot);
        // If shuffleRoot is a whole bucket, outputs may be inside it: a query's cleanup deletes only its own prefix.
        if (overwrites
                && (output.contains(shuffle)
                        || (shuffle.contains(output) && !shuffle.key().isEmpty()))) {
            throw QueryFailure.ofSafe(
                    FailureReason.OutputRefused,
                    "Overwriting " + directory + " could delete shuffle storage, which is at " + shuffleRoot
                            + ". Choose another path.");
        }
    }

    static void validateInputs(Location directory, List<String> deletedKeys, Collection<Location> inputFiles) {
        if (deletedKeys.isEmpty()) {
            return;
        }
        Set<Location> inputs = inputFiles.stream().map(Locations::canonicalize).collect(toSet());
        for (String key : deletedKeys) {
            if (inputs.contains(Locations.canonicalize(directory.resolve(key)))) {
                throw QueryFailure.ofSafe(
                        FailureReason.OutputRefused,
                        "Overwriting " + directory + " would delete " + directory.resolve(key)
                                + ", which the query reads. Write to another path.");
            }
        }
    }
}
