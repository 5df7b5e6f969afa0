package dev.adaptivequery.planner.stage;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** The destination of a stage's rows. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
@JsonSubTypes({
    @JsonSubTypes.Type(value = ShuffleSink.class, name = "ShuffleSink"),
    @JsonSubTypes.Type(value = ResultSink.class, name = "ResultSink")
})
public sealed interface Sink permits ShuffleSink, ResultSink {}
