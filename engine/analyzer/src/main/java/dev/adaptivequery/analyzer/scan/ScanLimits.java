package dev.adaptivequery.analyzer.scan;

import com.google.common.math.LongMath;
import dev.adaptivequery.planner.plan.Limit;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.planner.plan.Union;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds how many rows a plan needs from each scan. A LIMIT without an order accepts any rows, so a scan below it, through
 * projections and UNION ALL, can skip most files.
 */
final class ScanLimits {
    private static final long UNLIMITED = Long.MAX_VALUE;

    /** By scan id. A scan that occurs more than once has the largest of its limits. */
    private final Map<Integer, Long> limits = new HashMap<>();

    private ScanLimits() {}

    static ScanLimits of(Plan plan) {
        ScanLimits limits = new ScanLimits();
        plan.roots().forEach(root -> limits.visitNode(root, UNLIMITED));
        plan.sharedPlans().values().forEach(tree -> limits.visitNode(tree, UNLIMITED));
        return limits;
    }

    /** Returns null if the plan needs all rows of {@code scan}. */
    @Nullable
    Long findLimit(Scan scan) {
        long limit = limits.getOrDefault(scan.id(), UNLIMITED);
        return limit == UNLIMITED ? null : limit;
    }

    private void visitNode(PlanNode node, long requiredRows) {
        if (node instanceof Scan scan) {
            limits.merge(scan.id(), requiredRows, Math::max);
        }
        long requiredInputRows = getRequiredInputRows(node, requiredRows);
        for (PlanNode child : node.children()) {
            visitNode(child, requiredInputRows);
        }
    }

    private static long getRequiredInputRows(PlanNode node, long requiredRows) {
        if (node instanceof Limit limit && limit.order().isEmpty()) {
            long count = Math.min(requiredRows, Objects.requireNonNullElse(limit.count(), UNLIMITED));
            return LongMath.saturatedAdd(count, limit.offset());
        }
        return node instanceof Project || node instanceof Union ? requiredRows : UNLIMITED;
    }
}
