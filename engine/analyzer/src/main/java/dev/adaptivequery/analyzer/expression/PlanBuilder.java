package dev.adaptivequery.analyzer.expression;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.NotDistributableException;
import dev.adaptivequery.planner.plan.Assignment;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.types.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Builds a plan bottom-up, one operator at a time. */
public final class PlanBuilder {
    private final ExpressionTranslator expressions;
    private PlanNode root;

    public PlanBuilder(PlanNode root, ExpressionTranslator expressions) {
        this.root = root;
        this.expressions = expressions;
    }

    public PlanNode getRoot() {
        return root;
    }

    public void addOperator(UnaryOperator<PlanNode> operator) {
        root = operator.apply(root);
    }

    /** Returns a column for each expression, and adds a projection for those that are not column references. */
    public List<Column> projectColumns(List<JsonNode> trees) {
        // Equal expressions share a column only if they are deterministic.
        List<JsonNode> computed = new ArrayList<>();
        Map<JsonNode, Integer> seen = new HashMap<>();
        int[] positions = new int[trees.size()];
        for (int index = 0; index < trees.size(); index++) {
            JsonNode tree = AstNodes.removeAlias(trees.get(index));
            positions[index] = ExpressionTranslator.isDeterministic(tree) ? seen.getOrDefault(tree, -1) : -1;
            if (positions[index] < 0 && expressions.asColumn(tree).isEmpty()) {
                positions[index] = computed.size();
                seen.put(tree, computed.size());
                computed.add(tree);
            }
        }
        List<Assignment> added = expressions.assignColumns(computed);
        // The exporter often casts a column to its own type.
        List<Column> columns = IntStream.range(0, added.size())
                .mapToObj(index -> expressions
                        .asColumn(computed.get(index).path("child"))
                        .filter(source -> AstNodes.isClass(computed.get(index), "CAST")
                                && source.type()
                                        .equals(added.get(index).column().type()))
                        .orElse(added.get(index).column()))
                .toList();
        Set<Column> used = Set.copyOf(columns);
        root = Project.appendColumns(
                root,
                added.stream()
                        .filter(assignment -> used.contains(assignment.column()))
                        .toList());
        return IntStream.range(0, trees.size())
                .mapToObj(
                        index -> expressions.asColumn(trees.get(index)).orElseGet(() -> columns.get(positions[index])))
                .toList();
    }

    /** Adds a copy of each column under a new name, and returns the copies. */
    public List<Column> copyColumns(List<Column> columns) {
        List<Assignment> copies = expressions.copyColumns(columns);
        root = Project.appendColumns(root, copies);
        return copies.stream().map(Assignment::column).toList();
    }

    public List<Column> projectKeys(List<JsonNode> trees) {
        return requireShuffleable(projectColumns(trees));
    }

    public static List<Column> requireShuffleable(List<Column> keys) {
        if (keys.stream().anyMatch(ExpressionTranslator::isUnshuffleable)) {
            throw new NotDistributableException(ExpressionTranslator.UNSHUFFLEABLE_REASON);
        }
        return keys;
    }
}
