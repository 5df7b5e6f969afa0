package dev.adaptivequery.planner;

import dev.adaptivequery.planner.rule.CoalescePartitions;
import dev.adaptivequery.planner.rule.ExpandPartitions;
import dev.adaptivequery.planner.rule.LocalShuffleRead;
import dev.adaptivequery.planner.rule.PropagateEmptyRelation;
import dev.adaptivequery.planner.rule.ReorderJoins;
import dev.adaptivequery.planner.rule.Rule;
import dev.adaptivequery.planner.rule.RuntimeFilter;
import dev.adaptivequery.planner.rule.SplitSkewedJoin;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The registry of adaptive rules, under the names that the status and {@code excludedRules} use. Rules of one interface
 * are applied in the order of declaration.
 */
@SuppressWarnings("ImmutableEnumChecker") // Rule implementations are stateless.
public enum AdaptiveRule {
    PropagateEmptyRelation(new PropagateEmptyRelation()),
    ReorderJoins(new ReorderJoins()),
    /** Has no pass of its own: exchange placement consults it for each join. */
    BroadcastJoin(null),
    RuntimeFilter(new RuntimeFilter()),
    LocalShuffleRead(new LocalShuffleRead()),
    SplitSkewedJoin(new SplitSkewedJoin()),
    ExpandPartitions(new ExpandPartitions()),
    CoalescePartitions(new CoalescePartitions());

    private final @Nullable Rule implementation;

    AdaptiveRule(@Nullable Rule implementation) {
        this.implementation = implementation;
    }

    /** Returns the enabled rules that implement {@code ruleType}, in the order of application. */
    public static <T extends Rule> SortedMap<AdaptiveRule, T> findEnabled(Class<T> ruleType, PlannerSettings settings) {
        SortedMap<AdaptiveRule, T> rules = new TreeMap<>();
        for (AdaptiveRule rule : values()) {
            if (settings.isEnabled(rule) && ruleType.isInstance(rule.implementation)) {
                rules.put(rule, ruleType.cast(rule.implementation));
            }
        }
        return rules;
    }
}
