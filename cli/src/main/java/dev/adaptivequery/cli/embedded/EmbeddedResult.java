package dev.adaptivequery.cli.embedded;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.coordinator.history.QueryHistory;

/** The final status and the history of a query that has succeeded or failed. */
public record EmbeddedResult(AdaptiveQueryStatus status, QueryHistory history) {}
