package dev.adaptivequery.api.settings;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.api.validation.InvalidSpecException;
import dev.adaptivequery.api.validation.NameSuggester;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The names of the adaptive rules, and the Spark class names that are accepted as aliases. */
public final class RuleNames {
    public static final List<String> ALL = List.of(
            "CoalescePartitions",
            "SplitSkewedJoin",
            "BroadcastJoin",
            "PropagateEmptyRelation",
            "LocalShuffleRead",
            "RuntimeFilter",
            "ReorderJoins",
            "ExpandPartitions");

    private static final String EXCLUDED_RULES_FIELD = "spec.adaptive.optimizer.excludedRules";
    private static final Map<String, String> ENABLED_FLAG_POINTERS = Map.of(
            "CoalescePartitions", "/coalescePartitions/enabled",
            "SplitSkewedJoin", "/skewJoin/enabled",
            "LocalShuffleRead", "/localShuffleReader/enabled");
    private static final Map<String, String> SPARK_RULE_ALIASES = Map.of(
            "CoalesceShufflePartitions", "CoalescePartitions",
            "OptimizeSkewedJoin", "SplitSkewedJoin",
            "AQEPropagateEmptyRelation", "PropagateEmptyRelation",
            "EliminateJoinToEmptyRelation", "PropagateEmptyRelation",
            "OptimizeShuffleWithLocalRead", "LocalShuffleRead",
            "OptimizeLocalShuffleReader", "LocalShuffleRead",
            "InjectRuntimeFilter", "RuntimeFilter",
            "PartitionPruning", "RuntimeFilter",
            "CostBasedJoinReorder", "ReorderJoins");

    private RuleNames() {}

    static Set<String> resolveEnabledRules(JsonNode adaptive, Consumer<String> warnings) {
        Set<String> rules = new LinkedHashSet<>(ALL);
        ENABLED_FLAG_POINTERS.forEach((rule, pointer) -> {
            if (!adaptive.at(pointer).asBoolean()) {
                rules.remove(rule);
            }
        });
        for (String name : parseNames(adaptive.at("/optimizer/excludedRules"))) {
            String simpleName = name.substring(name.lastIndexOf('.') + 1);
            String rule = SPARK_RULE_ALIASES.getOrDefault(simpleName, simpleName);
            if (ALL.contains(rule)) {
                rules.remove(rule);
            } else if (name.startsWith("org.apache.spark.")) {
                warnings.accept("Ignored the excluded rule " + name + ": no rule here corresponds to it.");
            } else {
                throw new InvalidSpecException(
                        EXCLUDED_RULES_FIELD,
                        "unknown rule " + name + "; the nearest is " + NameSuggester.findNearest(simpleName, ALL));
            }
        }
        return adaptive.path("enabled").asBoolean() ? Collections.unmodifiableSet(rules) : Set.of();
    }

    private static List<String> parseNames(JsonNode excluded) {
        return (excluded.isArray() ? excluded.valueStream() : Stream.of(excluded))
                .filter(item -> !item.isNull())
                .map(item -> item.isContainerNode() ? item.toString() : item.asText())
                .flatMap(text -> Arrays.stream(text.split(",")))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .toList();
    }
}
