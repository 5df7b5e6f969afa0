package dev.adaptivequery.analyzer.export;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.FunctionCatalog;
import dev.adaptivequery.analyzer.ast.SqlParser;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Exports the plan of a query with DuckDB's {@code EXPLAIN (SQL)}. */
public final class PlanExporter {
    private final Session session;
    private final SqlParser parser;

    /** @param tree the syntax tree of {@code sql}, in which no two volatile calls are equal */
    public record ExportedPlan(String sql, JsonNode tree) {}

    public PlanExporter(Session session, SqlParser parser) {
        this.session = session;
        this.parser = parser;
    }

    /** @param generators the {@link FunctionCatalog#GENERATORS} that {@code userQuery} may call */
    public ExportedPlan exportPlan(String userQuery, Set<String> generators) throws ExportException {
        String query = flattenCaseChains(rewriteWidePivots(userQuery).orElse(userQuery));
        Optional<ExportedPlan> unfolded =
                generators.isEmpty() ? Optional.empty() : exportWithoutLargeConstants(query, generators);
        ExportedPlan plan = unfolded.isPresent() ? unfolded.get() : parseExport(exportSql(query));
        numberVolatileCalls(plan.tree());
        return plan;
    }

    /** Checks that DuckDB can bind its own export. This distinguishes a fault of the exporter from one of the importer. */
    public void validateExport(ExportedPlan plan) throws ExportException {
        try {
            session.execute("DESCRIBE " + plan.sql());
        } catch (EngineException e) {
            throw new ExportException(e);
        }
    }

    /**
     * Returns empty if {@code query} has no large constant. A barrier also keeps filters from being pushed down, so the
     * plan is exported again if only some of the {@code generators} need one.
     */
    private Optional<ExportedPlan> exportWithoutLargeConstants(String query, Set<String> generators) {
        FoldingBarrier barrier = new FoldingBarrier(session, parser, query);
        for (int argumentIndex : List.of(2, 0, 1)) {
            try {
                ExportedPlan plan = exportWithBarriers(query, barrier, generators, argumentIndex);
                Set<String> required = barrier.findRequiredFunctions(plan.tree());
                if (required.isEmpty()) {
                    return Optional.empty();
                }
                if (!required.equals(generators)) {
                    plan = exportWithBarriers(query, barrier, required, argumentIndex);
                }
                return Optional.of(new ExportedPlan(plan.sql(), FoldingBarrier.removeBarriers(plan.tree())));
            } catch (ExportException _) {
                // The argument is a literal that needs an implicit cast, or the export fails without barriers too.
            }
        }
        return Optional.empty();
    }

    private ExportedPlan exportWithBarriers(
            String query, FoldingBarrier barrier, Set<String> functions, int argumentIndex) throws ExportException {
        barrier.createMacros(functions, argumentIndex);
        try {
            return parseExport(exportSql(query));
        } finally {
            barrier.dropMacros(functions);
        }
    }

    private ExportedPlan parseExport(String sql) throws ExportException {
        return new ExportedPlan(
                sql,
                parser.tryParseExport(sql).orElseThrow(() -> new ExportException("the exported SQL does not parse")));
    }

    private String exportSql(String query) throws ExportException {
        try {
            return explainQuery(query);
        } catch (EngineException e) {
            return exportWithRewrittenValues(query).orElseThrow(() -> new ExportException(e));
        }
    }

    /** DuckDB cannot export a correlated VALUES list whose expressions can throw an error or are volatile. */
    private Optional<String> exportWithRewrittenValues(String query) {
        try {
            return parser.tryParseQuery(query)
                    .filter(tree -> AstNodes.containsNode(tree, ValuesRewriter::isComputedValues))
                    .flatMap(tree -> restoreColumns(query, new ValuesRewriter(parser).rewriteValues(tree)))
                    .map(this::explainQuery);
        } catch (EngineException _) {
            return Optional.empty();
        }
    }

    /** Returns empty also if {@code query} is invalid, or a PIVOT is correlated. A collation would change which values match. */
    private Optional<String> rewriteWidePivots(String query) {
        if (!query.toLowerCase(Locale.ROOT).contains("pivot")) {
            return Optional.empty();
        }
        try {
            return parser.tryParseQuery(query)
                    .filter(tree -> AstNodes.containsNode(tree, WidePivotRewriter::isWidePivot)
                            && !AstNodes.containsNode(tree, AstNodes::isCollation))
                    .flatMap(tree ->
                            restoreColumns(query, new WidePivotRewriter(session, parser, tree).rewritePivots()));
        } catch (EngineException _) {
            return Optional.empty();
        }
    }

    /** Returns {@code query} unchanged if it has no long chain or is invalid. */
    private String flattenCaseChains(String query) {
        if (!CaseChainRewriter.mayHaveLongChain(query)) {
            return query;
        }
        try {
            return parser.tryParseQuery(query)
                    .filter(tree -> AstNodes.containsNode(tree, CaseChainRewriter::isLongChain))
                    .flatMap(tree -> restoreColumns(query, CaseChainRewriter.flattenChains(tree)))
                    .orElse(query);
        } catch (EngineException _) {
            return query;
        }
    }

    /** Returns the rewritten query under the original column names; empty if a column's type would change. */
    private Optional<String> restoreColumns(String query, JsonNode rewrittenTree) {
        List<Column> columns = session.describe(query);
        String items = IntStream.range(0, columns.size())
                .mapToObj(index -> "#" + (index + 1) + " AS "
                        + Sql.quoteIdentifier(columns.get(index).name()))
                .collect(joining(", "));
        String rewritten = "SELECT " + items + " FROM (" + parser.formatQuery(rewrittenTree) + ")";
        return Optional.of(rewritten).filter(sql -> session.describe(sql).equals(columns));
    }

    private String explainQuery(String query) {
        return session.query("EXPLAIN (SQL) " + query, row -> row.getString(2)).getFirst();
    }

    /**
     * The importers compute equal trees once. The exporter writes a volatile value that is used twice as a column of a
     * subquery, so each volatile call in its text is a separate evaluation.
     */
    private static void numberVolatileCalls(JsonNode tree) {
        List<JsonNode> calls =
                AstNodes.findAll(tree, node -> FunctionCatalog.VOLATILE.contains(AstNodes.getFunctionName(node)));
        for (int index = 0; index < calls.size(); index++) {
            ((ObjectNode) calls.get(index)).put("query_location", index);
        }
    }
}
