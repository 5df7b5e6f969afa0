package dev.adaptivequery.connector.files.listing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.adaptivequery.connector.parquet.io.FileFailures;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.Json;
import dev.adaptivequery.types.QueryFailure;
import java.io.IOException;

/** Reads the commit markers and manifests of other engines. */
final class MarkerFiles {
    private static final int MAX_BYTES = 64 << 20;

    private MarkerFiles() {}

    static byte[] readContent(ObjectStore store, StoredObject marker) {
        if (marker.size() > MAX_BYTES) {
            throw QueryFailure.ofSafe(
                    FailureReason.LimitExceeded,
                    "The commit marker or manifest " + marker.location() + " is over the limit of 64 MiB.");
        }
        return FileFailures.readRange(store, marker, 0, (int) marker.size());
    }

    /** Returns a missing node if {@code content} is not JSON. */
    static JsonNode parseJson(byte[] content) {
        try {
            return Json.getMapper().readTree(content);
        } catch (IOException _) {
            return MissingNode.getInstance();
        }
    }
}
