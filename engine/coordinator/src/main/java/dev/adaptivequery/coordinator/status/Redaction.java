package dev.adaptivequery.coordinator.status;

import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.coordinator.log.QueryState;
import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.types.RedactableText;
import java.util.List;
import java.util.regex.Pattern;

/** What is withheld from a {@link QueryListener}. The history always holds the full text. */
public enum Redaction {
    NONE,
    /** The unsafe parts of messages. */
    UNSAFE_TEXT,
    /**
     * All text that may name a column or quote an expression. A plan that is made from an intermediate result, such as
     * the values of a {@code PIVOT} column, has values from tables in both.
     */
    PLAN_TEXT;

    /** Everything after a plan line's indentation and the first word, which is the operator's name. */
    private static final Pattern OPERATOR_ARGUMENTS = Pattern.compile("(?s)\\A([ :+-]*+\\w++).+");

    static Redaction select(QueryListener listener, QuerySettings settings, QueryState state) {
        if (listener.mayReadTables()) {
            return NONE;
        }
        return state.hasIntermediateResult() && settings.output().previewRows() == 0 ? PLAN_TEXT : UNSAFE_TEXT;
    }

    String redactError(RedactableText error) {
        return switch (this) {
            case NONE -> error.full();
            case UNSAFE_TEXT -> error.redacted();
            case PLAN_TEXT -> RedactableText.PLACEHOLDER;
        };
    }

    Decision redactDecision(Decision decision) {
        return this == PLAN_TEXT
                ? new Decision(decision.rule(), decision.stageId(), RedactableText.PLACEHOLDER)
                : decision;
    }

    List<String> redactPlan(List<String> lines) {
        return this == PLAN_TEXT
                ? lines.stream()
                        .map(line -> OPERATOR_ARGUMENTS.matcher(line).replaceFirst("$1 " + RedactableText.PLACEHOLDER))
                        .toList()
                : lines;
    }
}
