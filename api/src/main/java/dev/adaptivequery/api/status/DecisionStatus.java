package dev.adaptivequery.api.status;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.adaptivequery.api.schema.ResourcePart;

@ResourcePart
public record DecisionStatus(
        @JsonPropertyDescription("The rule that made the decision, or another source such as Hint or Settings.")
        String rule,

        @JsonPropertyDescription(
                "The id of the stage that was measured or changed, or 0 if the decision concerns the whole query.")
        int stage,

        @JsonPropertyDescription("A description of the change, with the measured values and the threshold.")
        String message) {}
