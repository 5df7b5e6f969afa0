package dev.adaptivequery.cli.display;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.Chunk;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The initial and the latest plan, in which each operator that occurs in only one of them is marked. */
public record PlanDiff(List<Line> before, List<Line> after) {
    /** Indentation and statistics differ on nearly every line, so the comparison ignores them. */
    private static final Pattern IGNORED_TEXT = Pattern.compile("^[ :+-]+|Statistics\\([^)]*\\)|isFinalPlan=\\w+");
    /** The comparison also ignores the heading that a subtree gets when it becomes a stage. */
    private static final Pattern STAGE_HEADING = Pattern.compile("[ :+-]*\\w+QueryStage [0-9]+");

    public record Line(String text, boolean changed) {}

    public static PlanDiff of(AdaptiveQueryStatus status) {
        return of(status.initialPlan(), status.finalPlan().isEmpty() ? status.currentPlan() : status.finalPlan());
    }

    public static PlanDiff of(List<String> before, List<String> after) {
        List<AbstractDelta<String>> deltas = after.isEmpty()
                ? List.of()
                : DiffUtils.diff(normalizeOperators(before), normalizeOperators(after))
                        .getDeltas();
        return new PlanDiff(
                markChangedLines(before, deltas.stream().map(AbstractDelta::getSource)),
                markChangedLines(after, deltas.stream().map(AbstractDelta::getTarget)));
    }

    private static boolean isOperator(String line) {
        return !STAGE_HEADING.matcher(line).lookingAt();
    }

    private static List<String> normalizeOperators(List<String> plan) {
        return plan.stream()
                .filter(PlanDiff::isOperator)
                .map(line -> IGNORED_TEXT.matcher(line).replaceAll("").strip())
                .toList();
    }

    private static List<Line> markChangedLines(List<String> plan, Stream<Chunk<String>> chunks) {
        Set<Integer> changed = chunks.flatMap(chunk ->
                        IntStream.rangeClosed(chunk.getPosition(), chunk.last()).boxed())
                .collect(Collectors.toSet());
        List<Line> lines = new ArrayList<>();
        int operatorIndex = 0;
        for (String line : plan) {
            lines.add(new Line(line, isOperator(line) && changed.contains(operatorIndex)));
            operatorIndex += isOperator(line) ? 1 : 0;
        }
        return lines;
    }
}
