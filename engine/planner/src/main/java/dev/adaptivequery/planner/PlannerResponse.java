package dev.adaptivequery.planner;

/** The next step, or a request for the block sizes that the planner needs to compute it. */
public sealed interface PlannerResponse permits PlannerStep, BlockSizeRequest {}
