package dev.adaptivequery.analyzer;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The input of the {@link Analyzer}.
 *
 * @param parameters the values of {@code $name} placeholders
 * @param tableNames the tables that {@code sql} may read
 * @param partitionColumns the result columns by which the output is partitioned
 */
public record AnalysisRequest(
        String sql, Map<String, @Nullable Object> parameters, List<String> tableNames, List<String> partitionColumns) {}
