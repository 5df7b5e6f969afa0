package dev.adaptivequery.planner.plan;

import dev.adaptivequery.types.Column;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Drops each column right after its last use, so that no exchange carries more than is needed. */
public final class ColumnPruning {
    private ColumnPruning() {}

    public static PlanNode pruneColumns(PlanNode node) {
        return pruneNode(node, new LinkedHashSet<>(node.columns()));
    }

    private static PlanNode pruneNode(PlanNode original, Set<Column> required) {
        List<Column> outputColumns =
                original.columns().stream().filter(required::contains).toList();
        Set<Column> inputColumns = new HashSet<>(outputColumns);
        PlanNode node = original;
        if (node instanceof Project(PlanNode child, List<Assignment> assignments)) {
            node = new Project(
                    child,
                    assignments.stream()
                            .filter(assignment -> required.contains(assignment.column()))
                            .toList());
        }
        if (node instanceof Project || node instanceof Aggregate) {
            inputColumns.clear();
        }
        node.getExpressions().forEach(expression -> inputColumns.addAll(expression.columns()));
        PlanNode pruned = node.mapChildren(child -> pruneNode(child, inputColumns));
        if (pruned instanceof Project project) {
            PlanNode input = project.child() instanceof Project childProject && childProject.isIdentity()
                    ? childProject.child()
                    : project.child();
            return project.isIdentity() ? Project.selectColumns(input, outputColumns) : project.withChild(input);
        }
        return Project.selectColumns(pruned, outputColumns);
    }
}
