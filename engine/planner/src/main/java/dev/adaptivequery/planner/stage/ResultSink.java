package dev.adaptivequery.planner.stage;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.planner.plan.TableWrite;
import dev.adaptivequery.types.Column;
import java.util.List;

/** Writes a stage's rows to the output of one result. The components are those of the result's {@link TableWrite}. */
public record ResultSink(
        @JsonProperty("resultIndex") int resultIndex,
        @JsonProperty("resultColumns") List<Column> resultColumns) implements Sink {}
