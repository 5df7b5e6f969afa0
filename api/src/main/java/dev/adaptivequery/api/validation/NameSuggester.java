package dev.adaptivequery.api.validation;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Suggests the valid name that has the smallest edit distance to a misspelled one. */
public final class NameSuggester {
    private static final int MAX_COMPARED_LENGTH = 200;
    private static final double MAX_SIMILAR_DISTANCE = 1.0 / 3;

    private NameSuggester() {}

    public static String findNearest(String input, Collection<String> candidates) {
        String normalizedInput = normalizeInput(input);
        return Collections.min(
                candidates,
                Comparator.comparingDouble(name -> computeDistance(normalizedInput, name.toLowerCase(Locale.ROOT))));
    }

    /** Like {@link #findNearest}, but empty if that name is too different to be a misspelling. */
    public static Optional<String> findSimilar(String input, Collection<String> candidates) {
        return Optional.of(findNearest(input, candidates))
                .filter(name ->
                        computeDistance(normalizeInput(input), name.toLowerCase(Locale.ROOT)) <= MAX_SIMILAR_DISTANCE);
    }

    private static String normalizeInput(String input) {
        return input.substring(0, Math.min(input.length(), MAX_COMPARED_LENGTH)).toLowerCase(Locale.ROOT);
    }

    /** Normalizes the distance by length. Otherwise every long input would be nearest to the shortest name. */
    private static double computeDistance(String input, String name) {
        int editCount = LevenshteinDistance.getDefaultInstance().apply(input, name);
        return (double) editCount / Math.max(input.length(), name.length());
    }
}
