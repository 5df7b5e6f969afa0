package dev.adaptivequery.api.status;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.adaptivequery.api.schema.AllowedValues;
import dev.adaptivequery.api.schema.ResourcePart;
import org.jspecify.annotations.Nullable;

@ResourcePart
public record QueryCondition(
        @JsonPropertyDescription(
                "Complete or Failed, as on a Job, or the name of a condition that blocks the query's progress.")
        String type,

        @JsonPropertyDescription("Whether the condition holds.") @AllowedValues({"True", "False", "Unknown"})
        String status,

        @JsonPropertyDescription("The machine-readable cause of the condition.") @Nullable
        String reason,

        @JsonPropertyDescription("A human-readable description of the cause.") @Nullable
        String message,

        @JsonPropertyDescription("The time at which the condition's status last changed, in RFC 3339 format.") @Nullable
        String lastTransitionTime) {
    public static final String COMPLETE = "Complete";
    public static final String FAILED = "Failed";
}
