package dev.adaptivequery.cli.display;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class PlanDiffTest {
    @Test
    void marksOperatorsButNotSizesIndentsOrStages() {
        PlanDiff diff = PlanDiff.of(
                List.of(
                        "AdaptiveQueryPlan isFinalPlan=false",
                        "+- ShuffledHashJoin",
                        "   :- Exchange",
                        "   :  +- Scan a Statistics(rows=9)",
                        "   +- Scan b"),
                List.of(
                        "AdaptiveQueryPlan isFinalPlan=true",
                        "+- ResultQueryStage 2 (1 task)",
                        "   +- BroadcastHashJoin",
                        "      :- Scan a Statistics(rows=1)",
                        "      +- Scan b"));

        assertThat(diff.before()).extracting(PlanDiff.Line::changed).containsExactly(false, true, true, false, false);
        assertThat(diff.after()).extracting(PlanDiff.Line::changed).containsExactly(false, false, true, false, false);
    }
}
