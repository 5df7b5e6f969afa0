package dev.adaptivequery.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.schema.FieldSchema;
import dev.adaptivequery.api.schema.ResourceSchema;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.api.spec.SpecJson;

/** The action to take when a submitted query has the name of an existing one. */
public enum ResubmissionAction {
    ATTACH,
    /** The existing query is being deleted, or {@code --replace} was given. */
    REPLACE,
    REJECT_FINISHED,
    REJECT_DIFFERENT;

    public static ResubmissionAction of(AdaptiveQuery existing, AdaptiveQuerySpec desired, boolean replace) {
        if (replace || existing.isMarkedForDeletion()) {
            return REPLACE;
        }
        if (existing.getStatus() != null && existing.getStatus().phase().isFinished()) {
            return REJECT_FINISHED;
        }
        return isSameSpec(ResourceSchema.SPEC, SpecJson.toTree(existing.getSpec()), SpecJson.toTree(desired))
                ? ATTACH
                : REJECT_DIFFERENT;
    }

    /** Ignores mutable fields, so that a query that was suspended or scaled still matches its manifest. */
    private static boolean isSameSpec(FieldSchema schema, JsonNode stored, JsonNode desired) {
        if (schema.hasProperties()) {
            return schema.getProperties().entrySet().stream()
                    .allMatch(field -> field.getValue().isMutable()
                            || isSameSpec(field.getValue(), stored.path(field.getKey()), desired.path(field.getKey())));
        }
        return stored.equals(ResubmissionAction::compareValues, desired)
                || (stored.isMissingNode() && desired.isMissingNode());
    }

    /** The API server stores 2.0 as 2. */
    private static int compareValues(JsonNode left, JsonNode right) {
        if (left.isNumber() && right.isNumber()) {
            return left.decimalValue().compareTo(right.decimalValue());
        }
        return left.equals(right) ? 0 : 1;
    }
}
