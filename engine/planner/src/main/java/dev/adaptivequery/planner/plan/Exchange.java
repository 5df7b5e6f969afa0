package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A boundary between stages: the child's rows go through shuffle storage. */
public record Exchange(
        @JsonProperty("child") PlanNode child,
        @JsonProperty("partitioning") Partitioning partitioning) implements Unary {
    @Override
    public PlanNode withChild(PlanNode newChild) {
        return new Exchange(newChild, partitioning);
    }

    @Override
    public Distribution getDistribution() {
        return partitioning.toDistribution(
                partitioning.kind() == Partitioning.Kind.SINGLE || partitioning.kind() == Partitioning.Kind.BROADCAST);
    }

    @Override
    public boolean isReevaluable() {
        return true;
    }

    @Override
    public PlanNode skipExchange() {
        return child;
    }
}
