package dev.adaptivequery.api.status;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.adaptivequery.api.schema.ResourcePart;
import java.util.List;
import org.jspecify.annotations.Nullable;

@ResourcePart
@JsonClassDescription("The progress of the query, the changes made to its plan, and its result.")
public record AdaptiveQueryStatus(
        @JsonPropertyDescription("The lifecycle phase of the query. Succeeded and Failed are terminal.")
        Phase phase,

        @JsonPropertyDescription(
                "The machine-readable cause of a failure. It distinguishes an error in the query from an infrastructure failure.")
        @Nullable
        String reason,

        @JsonPropertyDescription("A human-readable description of what the query is doing, or of how it ended.")
        @Nullable
        String message,

        @JsonPropertyDescription(
                "The conditions Complete and Failed, as on a Job, and any condition that blocks the query's progress.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<QueryCondition> conditions,

        @JsonPropertyDescription("The time at which the query started, in RFC 3339 format.") @Nullable
        String startTime,

        @JsonPropertyDescription("The time at which the query succeeded or failed, in RFC 3339 format.") @Nullable
        String completionTime,

        @JsonPropertyDescription("The generation of the spec that this status describes.") @Nullable
        Long observedGeneration,

        @JsonPropertyDescription("The number of completed tasks and of tasks launched so far, such as 12/40.") @Nullable
        String progress,

        @JsonPropertyDescription("The current number of executors.") @Nullable
        Integer executors,

        @JsonPropertyDescription("The plan before any stage has run, with one list item for each line.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<String> initialPlan,

        @JsonPropertyDescription("The plan while the query runs. When the query succeeds, finalPlan replaces it.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<String> currentPlan,

        @JsonPropertyDescription("The plan that was executed, with measured sizes.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<String> finalPlan,

        @JsonPropertyDescription("The changes that were made to the plan, each with its reason.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<DecisionStatus> decisions,

        @JsonPropertyDescription("The stages that have been launched.") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<StageStatus> stages,

        @JsonPropertyDescription("The location, size and schema of the result.") @Nullable
        ResultStatus result,

        @JsonPropertyDescription(
                "The directory in shuffle storage that holds the query's log and full history. The aq report command reads it.")
        @Nullable
        String history) {

    public AdaptiveQueryStatus {
        phase = phase == null ? Phase.Pending : phase;
        conditions = conditions == null ? List.of() : List.copyOf(conditions);
        initialPlan = initialPlan == null ? List.of() : List.copyOf(initialPlan);
        currentPlan = currentPlan == null ? List.of() : List.copyOf(currentPlan);
        finalPlan = finalPlan == null ? List.of() : List.copyOf(finalPlan);
        decisions = decisions == null ? List.of() : List.copyOf(decisions);
        stages = stages == null ? List.of() : List.copyOf(stages);
    }

    public static Builder builder() {
        return new Builder();
    }

    public Builder toBuilder() {
        return builder()
                .phase(phase)
                .reason(reason)
                .message(message)
                .conditions(conditions)
                .startTime(startTime)
                .completionTime(completionTime)
                .observedGeneration(observedGeneration)
                .progress(progress)
                .executors(executors)
                .initialPlan(initialPlan)
                .currentPlan(currentPlan)
                .finalPlan(finalPlan)
                .decisions(decisions)
                .stages(stages)
                .result(result)
                .history(history);
    }

    public static final class Builder {
        private Phase phase = Phase.Pending;
        private @Nullable String reason;
        private @Nullable String message;
        private List<QueryCondition> conditions = List.of();
        private @Nullable String startTime;
        private @Nullable String completionTime;
        private @Nullable Long observedGeneration;
        private @Nullable String progress;
        private @Nullable Integer executors;
        private List<String> initialPlan = List.of();
        private List<String> currentPlan = List.of();
        private List<String> finalPlan = List.of();
        private List<DecisionStatus> decisions = List.of();
        private List<StageStatus> stages = List.of();
        private @Nullable ResultStatus result;
        private @Nullable String history;

        private Builder() {}

        public Builder phase(Phase value) {
            phase = value;
            return this;
        }

        public Builder reason(@Nullable String value) {
            reason = value;
            return this;
        }

        public Builder message(@Nullable String value) {
            message = value;
            return this;
        }

        public Builder conditions(List<QueryCondition> value) {
            conditions = value;
            return this;
        }

        public Builder startTime(@Nullable String value) {
            startTime = value;
            return this;
        }

        public Builder completionTime(@Nullable String value) {
            completionTime = value;
            return this;
        }

        public Builder observedGeneration(@Nullable Long value) {
            observedGeneration = value;
            return this;
        }

        public Builder progress(@Nullable String value) {
            progress = value;
            return this;
        }

        public Builder executors(@Nullable Integer value) {
            executors = value;
            return this;
        }

        public Builder initialPlan(List<String> value) {
            initialPlan = value;
            return this;
        }

        public Builder currentPlan(List<String> value) {
            currentPlan = value;
            return this;
        }

        public Builder finalPlan(List<String> value) {
            finalPlan = value;
            return this;
        }

        public Builder decisions(List<DecisionStatus> value) {
            decisions = value;
            return this;
        }

        public Builder stages(List<StageStatus> value) {
            stages = value;
            return this;
        }

        public Builder result(@Nullable ResultStatus value) {
            result = value;
            return this;
        }

        public Builder history(@Nullable String value) {
            history = value;
            return this;
        }

        public AdaptiveQueryStatus build() {
            return new AdaptiveQueryStatus(
                    phase,
                    reason,
                    message,
                    conditions,
                    startTime,
                    completionTime,
                    observedGeneration,
                    progress,
                    executors,
                    initialPlan,
                    currentPlan,
                    finalPlan,
                    decisions,
                    stages,
                    result,
                    history);
        }
    }
}
