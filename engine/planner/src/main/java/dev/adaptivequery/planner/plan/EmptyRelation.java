package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;

/** A relation known to have no rows. */
public record EmptyRelation(@JsonProperty("columns") List<Column> columns) implements Leaf {}
