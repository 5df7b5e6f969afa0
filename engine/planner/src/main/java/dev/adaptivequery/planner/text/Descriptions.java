package dev.adaptivequery.planner.text;

import static java.util.stream.Collectors.joining;

import dev.adaptivequery.planner.QueryProgress;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.Leaf;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.RuntimeFilterNode;
import dev.adaptivequery.planner.plan.SampledInput;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.planner.plan.SetOperation;
import dev.adaptivequery.planner.plan.SingleTaskQuery;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.plan.Unary;
import dev.adaptivequery.planner.plan.Union;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Describes parts of a plan for messages, with user-visible table and column names. */
public final class Descriptions {
    private static final int MAX_LENGTH = 160;
    private static final Pattern COLUMN = Pattern.compile("\"([^\"]*+(?:\"\"[^\"]*+)*+)\"");
    private static final Pattern CAST_CONSTANT =
            Pattern.compile("CAST\\(('[^']*+'|-?[\\d.]++|NULL) AS \"?[A-Z ]++\"?(?:\\([\\d, ]++\\))?\\)");

    private static final Pattern COLUMN_ID = Pattern.compile("#\\d+$");
    private static final Pattern WHITESPACE = Pattern.compile("\\s+");

    private Descriptions() {}

    /** Formats an expression without identifier quotes, column id suffixes and casts of constants. */
    public static String formatExpression(String sql) {
        String plain = CAST_CONSTANT.matcher(sql).replaceAll("$1");
        plain = COLUMN.matcher(plain)
                .replaceAll(name -> Matcher.quoteReplacement(
                        COLUMN_ID.matcher(name.group(1)).replaceFirst("").replace("\"\"", "\"")));
        return truncateText(plain.replace("system.main.", "").replace("count_star()", "count(*)"));
    }

    public static String truncateText(String text) {
        String line = WHITESPACE.matcher(text).replaceAll(" ");
        return line.codePointCount(0, line.length()) <= MAX_LENGTH
                ? line
                : line.substring(0, line.offsetByCodePoints(0, MAX_LENGTH)) + "...";
    }

    public static String formatJoinKeys(Join join) {
        return truncateText(join.keys().stream()
                .map(key -> key.left().getLabel() + " = " + key.right().getLabel())
                .collect(joining(", ")));
    }

    public static String describeJoin(Join join) {
        String type = join.type().name().toLowerCase(Locale.ROOT).replace('_', ' ');
        return "the " + type + " join" + (join.keys().isEmpty() ? "" : " on " + formatJoinKeys(join));
    }

    /** The tables that a node's rows come from. */
    public static String describeTables(PlanNode node, QueryProgress progress) {
        Set<String> tables = new LinkedHashSet<>();
        collectTables(node, progress, tables, new HashSet<>());
        return tables.isEmpty() ? "a subquery" : truncateText(String.join(", ", tables));
    }

    /** Describes a stage by its id and its source tables. */
    public static String describeStage(StageRead read, QueryProgress progress) {
        return "stage " + read.stageId() + " (" + describeTables(read, progress) + ")";
    }

    /** As {@link #describeStage}, for the start of a sentence. */
    public static String describeStageCapitalized(StageRead read, QueryProgress progress) {
        return "Stage " + read.stageId() + " (" + describeTables(read, progress) + ")";
    }

    public static String describeStages(List<StageRead> reads, QueryProgress progress) {
        return reads.stream()
                .map(read -> describeStage(read, progress))
                .distinct()
                .collect(joining(" and "));
    }

    private static void collectTables(
            PlanNode node, QueryProgress progress, Set<String> tables, Set<Integer> visitedStageIds) {
        switch (node) {
            case Scan scan -> tables.add(scan.table());
            case StageRead read -> {
                if (visitedStageIds.add(read.stageId())) {
                    collectTables(progress.getStage(read.stageId()).plan(), progress, tables, visitedStageIds);
                }
            }
            case RuntimeFilterNode filter -> collectTables(filter.child(), progress, tables, visitedStageIds);
            case Leaf _, Unary _, Join _, SampledInput _, SetOperation _, SingleTaskQuery _, Union _ ->
                node.children().forEach(child -> collectTables(child, progress, tables, visitedStageIds));
        }
    }
}
