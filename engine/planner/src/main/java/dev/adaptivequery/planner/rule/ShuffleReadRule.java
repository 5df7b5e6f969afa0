package dev.adaptivequery.planner.rule;

import dev.adaptivequery.planner.RuleContext;

/** Assigns the partitions of finished shuffle stages to the tasks of the stage that reads them. */
public non-sealed interface ShuffleReadRule extends Rule {
    /**
     * Returns {@code assignment} with tasks for any of its unassigned partitions, and records each change as a decision
     * in {@code context}. A partition that no rule assigns gets one task.
     */
    PartitionAssignment apply(ShuffleReadGroup group, PartitionAssignment assignment, RuleContext context);
}
