package dev.adaptivequery.coordinator.submission;

import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.shuffle.QueryLayout;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import org.jspecify.annotations.Nullable;

/**
 * A query to run, with its stores and locations.
 *
 * @param queryId letters, digits and hyphens, never reused for another query
 * @param warehouse the base of relative paths; absolute local paths are allowed only if it is local
 * @param shuffleRoot the parent of all query directories
 * @param queryDirectory relative to {@code shuffleRoot}
 * @param executorImage for a new query, and for one that restarts after an upgrade; a resumed query keeps its image
 */
public record QuerySubmission(
        String queryId,
        QuerySettings settings,
        StoreRegistry stores,
        @Nullable Location warehouse,
        Location shuffleRoot,
        String queryDirectory,
        String executorImage) {
    public QueryLayout getLayout() {
        return new QueryLayout(shuffleRoot.resolve(queryDirectory).asDirectory());
    }
}
