package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;

/** The input of a range exchange, with the sample of sort keys from which every task computes the same bounds. */
public record SampledInput(
        @JsonProperty("child") PlanNode child,
        @JsonProperty("sample") PlanNode sample) implements PlanNode {
    @Override
    public List<Column> columns() {
        return child.columns();
    }

    @Override
    public List<PlanNode> children() {
        return List.of(child, sample);
    }

    @Override
    public PlanNode withChildren(List<PlanNode> children) {
        return new SampledInput(children.getFirst(), children.get(1));
    }

    @Override
    public Distribution getDistribution() {
        return child.getDistribution();
    }

    @Override
    public boolean isChildReplicated(int index) {
        return index == 1;
    }
}
