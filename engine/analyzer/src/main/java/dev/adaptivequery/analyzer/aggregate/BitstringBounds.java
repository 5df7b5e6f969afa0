package dev.adaptivequery.analyzer.aggregate;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.context.ImportContext;
import dev.adaptivequery.duckdb.Engine;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.planner.plan.Assignment;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.planner.sql.FragmentSql;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.Type;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Adds explicit bounds to {@code bitstring_agg(x)}. DuckDB takes them from the statistics of {@code x}, which in a task
 * describe only that task's input. A second DuckDB instance derives them from the tables' value ranges, because the
 * planning session does not propagate statistics.
 */
public final class BitstringBounds {
    private static final long PROBE_MEMORY_BYTES = 128L << 20;

    private final ImportContext context;
    private final PlanNode input;

    /** @param input the node whose rows the calls aggregate */
    public BitstringBounds(ImportContext context, PlanNode input) {
        this.context = context;
        this.input = input;
    }

    /** Whether {@code node} is a call of {@code bitstring_agg} without a minimum and a maximum. */
    public static boolean lacksBounds(JsonNode node) {
        return AstNodes.getText(node, "function_name").equals("bitstring_agg")
                && node.path("arguments").size() == 1;
    }

    /** @param callClass {@code FUNCTION} for aggregate calls, or {@code WINDOW} */
    public JsonNode addBounds(JsonNode clauses, String callClass) {
        Predicate<JsonNode> needsBounds = node -> AstNodes.isClass(node, callClass) && lacksBounds(node);
        return AstNodes.containsNode(clauses, needsBounds)
                ? AstNodes.rewrite(
                        clauses, node -> Optional.of(node).filter(needsBounds).map(this::withBounds))
                : clauses;
    }

    private JsonNode withBounds(JsonNode call) {
        Assignment value = context.getExpressions()
                .assignColumns(AstNodes.getArguments(call))
                .getFirst();
        ObjectNode bounded = call.deepCopy();
        for (String bound : deriveBounds(value)) {
            bounded.withArrayProperty("arguments")
                    .addObject()
                    .put("name", "")
                    .set(
                            "expression",
                            context.getParser()
                                    .parseExpression(Sql.buildCast(
                                            Sql.quoteLiteral(bound),
                                            value.column().type())));
        }
        return bounded;
    }

    private List<String> deriveBounds(Assignment value) {
        FragmentSql fragment = new FragmentSql(_ -> false);
        String query = fragment.renderQuery(new Project(context.inlineSharedSubplans(input), List.of(value)));
        Engine.Settings settings =
                new Engine.Settings(context.getScratchDirectory(), List.of(), 1, PROBE_MEMORY_BYTES, "UTC", Map.of());
        try (Engine engine = new Engine(settings);
                Session session = engine.openSession()) {
            for (FragmentSql.Source source : fragment.getSources()) {
                session.execute(
                        "CREATE VIEW " + source.input().name() + " AS " + buildStatisticsQuery((Scan) source.leaf()));
            }
            // The outer join supplies the one row that stats() needs.
            List<String> bounds = session.query(
                    "SELECT CAST(unnest([s.min, s.max]) AS VARCHAR) FROM (SELECT stats(x) AS s FROM range(1) LEFT JOIN ("
                            + query + " LIMIT 1) AS t(x) ON random() > 2)",
                    row -> row.getString(1));
            if (bounds.stream().anyMatch(Objects::isNull)) {
                throw QueryFailure.ofSafe(
                        FailureReason.InvalidSql,
                        "Invalid SQL: The statistics give no minimum and maximum for bitstring_agg("
                                + value.column().getLabel() + "). Pass them as bitstring_agg(value, min, max).");
            }
            return bounds;
        }
    }

    /** Builds a query that returns no rows, and whose columns are nullable and have the value ranges of the scanned table. */
    private String buildStatisticsQuery(Scan scan) {
        Map<String, List<String>> ranges = context
                .getSession()
                .query(
                        "SELECT path_in_schema, stats_min_value, stats_max_value FROM parquet_metadata(?) WHERE stats_min_value IS NOT NULL",
                        row -> Map.entry(row.getString(1), List.of(row.getString(2), row.getString(3))),
                        context.getScans().getStubPath(scan))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        return scan.columns().stream()
                .map(column -> buildValueInRange(column.type(), ranges.get(scan.getSourceName(column))) + " AS "
                        + column.toSql())
                .collect(joining(
                        ", ",
                        "SELECT t.* FROM range(1) LEFT JOIN (SELECT ",
                        ") AS t ON random() > 2 WHERE random() > 2"));
    }

    /** Builds an expression that DuckDB cannot fold, and whose statistics are {@code range}, or unknown if that is null. */
    private static String buildValueInRange(Type type, @Nullable List<String> range) {
        return range == null
                ? "TRY_CAST(CAST(random() AS VARCHAR) AS " + type + ")"
                : "CASE WHEN random() < 0.5 THEN %s ELSE %s END"
                        .formatted(
                                Sql.buildCast(Sql.quoteLiteral(range.getFirst()), type),
                                Sql.buildCast(Sql.quoteLiteral(range.getLast()), type));
    }
}
