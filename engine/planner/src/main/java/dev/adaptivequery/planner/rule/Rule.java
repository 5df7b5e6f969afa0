package dev.adaptivequery.planner.rule;

import dev.adaptivequery.planner.AdaptiveRule;

/** A stateless adaptive optimization. Register each implementation in {@link AdaptiveRule}. */
public sealed interface Rule permits PlanRule, ShuffleReadRule {}
