package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;
import java.util.stream.Stream;

/** Joins each row to the output of a table function that is called with the row's columns. */
public record Lateral(
        @JsonProperty("child") PlanNode child,
        @JsonProperty("call") Expression call,
        @JsonProperty("produced") List<Column> generatedColumns)
        implements Unary {
    @Override
    public PlanNode withChild(PlanNode newChild) {
        return new Lateral(newChild, call, generatedColumns);
    }

    @Override
    public List<Column> columns() {
        return Stream.concat(child.columns().stream(), generatedColumns.stream())
                .toList();
    }

    @Override
    public List<Expression> getExpressions() {
        return List.of(call);
    }
}
