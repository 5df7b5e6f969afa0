package dev.adaptivequery.analyzer;

import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.SqlParser;
import dev.adaptivequery.analyzer.context.ImportContext;
import dev.adaptivequery.analyzer.relation.Relation;
import dev.adaptivequery.analyzer.scan.ScanRegistry;
import dev.adaptivequery.analyzer.statement.BoundStatement;
import dev.adaptivequery.analyzer.statement.QueryHints;
import dev.adaptivequery.analyzer.statement.UserStatement;
import dev.adaptivequery.connector.spi.ScanRequest;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.planner.plan.Limit;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Rebalance;
import dev.adaptivequery.planner.plan.SingleTaskQuery;
import dev.adaptivequery.planner.plan.Sort;
import dev.adaptivequery.planner.text.Descriptions;
import dev.adaptivequery.types.Column;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Binds the user's SQL against the tables' schema stubs and imports DuckDB's optimized plan. */
public final class Analyzer {
    /**
     * The optimizers to disable while planning. The first are unsound on schema stubs or emit what cannot cross a shuffle;
     * the others suit one process, and each task applies them to its own fragment anyway.
     */
    public static final String DISABLED_OPTIMIZERS =
            "statistics_propagation,partial_aggregate_pushdown,grouping_sets,aggregate_reuse,late_materialization,"
                    + "compressed_materialization,join_filter_pushdown,row_group_pruner,partitioned_execution,type_pushdown,"
                    + "scalar_fn_pushdown,sampling_pushdown,in_clause,distinct_aggregate_rewrite,top_n_window_elimination,window_self_join";

    private final Session session;
    private final SqlParser parser;
    private final Path scratchDirectory;
    private final UserStatement statement;
    private final List<String> tableNames;
    private final List<String> partitionColumns;
    private final QueryHints hints;

    /** A plan whose scans have no splits yet, with the ignored hints and the fallbacks as {@code decisions}. */
    public record Analysis(Plan plan, List<Column> resultColumns, List<ScanRequest> scans, List<Decision> decisions) {}

    /** Rejects SQL that is not one query over the declared tables. */
    public Analyzer(AnalysisRequest request, Session session, Path scratchDirectory) {
        this.session = session;
        this.scratchDirectory = scratchDirectory;
        this.parser = new SqlParser(session);
        this.tableNames = request.tableNames();
        this.statement = new UserStatement(request.sql(), request.parameters(), tableNames, parser);
        this.partitionColumns = request.partitionColumns();
        this.hints = QueryHints.of(statement, tableNames);
    }

    public boolean readsTable(String table) {
        return statement.getTableReferences().stream()
                .anyMatch(reference -> AstNodes.getText(reference, "table_name").equalsIgnoreCase(table));
    }

    /** The text of each PIVOT column whose values come from the data, in the order in which to find them. */
    public List<String> getDynamicPivotColumns() {
        return statement.getDynamicPivotColumns();
    }

    /**
     * @param pivotValues the values of the first {@link #getDynamicPivotColumns}. If columns remain, the plan returns the values of the next one
     */
    public Analysis analyzeQuery(Map<String, String> tablesByStubPath, List<List<String>> pivotValues) {
        BoundStatement bound = statement.bindStatement(session, pivotValues);

        ImportContext context =
                new ImportContext(session, parser, scratchDirectory, tablesByStubPath, hints.broadcastTables());
        Relation relation = new StatementImporter(
                        context,
                        bound,
                        tableNames.stream().filter(this::readsTable).toList())
                .importStatement();
        List<Column> resultColumns = new ArrayList<>();
        for (Column column : relation.columns()) {
            resultColumns.add(new Column(relation.names().get(resultColumns.size()), column.type()));
        }
        PlanNode root;
        List<Decision> decisions = new ArrayList<>();
        Relation result = relation.withNewColumns(context.getExpressions());
        if (pivotValues.size() < getDynamicPivotColumns().size()) {
            if (resultColumns.size() != 1) {
                throw bound.createError("The subquery after a PIVOT's IN must return one column.", -1);
            }
            root = result.node();
            decisions.add(new Decision(
                    "Pivot",
                    0,
                    Descriptions.truncateText("The plan first finds the values of PIVOT ... ON "
                            + getDynamicPivotColumns().get(pivotValues.size())
                            + ". The rest of the query is planned when they are known.")));
        } else {
            List<String> hintMessages = new ArrayList<>(hints.ignoredHintMessages());
            root = addRebalance(result, hintMessages);
            hintMessages.forEach(message -> decisions.add(new Decision("Hint", 0, Descriptions.truncateText(message))));
        }
        ScanRegistry.ScanPlan scanPlan = context.getScans().buildScanRequests(context.createPlan(root, resultColumns));
        describeFallbacks(scanPlan.plan()).forEach(decisions::add);
        return new Analysis(scanPlan.plan(), resultColumns, scanPlan.requests(), List.copyOf(decisions));
    }

    /** Partitioned output is rebalanced by its partition columns, or every task would write a small file into each directory. */
    private PlanNode addRebalance(Relation result, List<String> hintMessages) {
        List<String> hintColumns = hints.rebalanceColumns();
        List<String> rebalanceColumns = hintColumns == null || (hintColumns.isEmpty() && !partitionColumns.isEmpty())
                ? partitionColumns
                : hintColumns;
        if (hintColumns == null && rebalanceColumns.isEmpty()) {
            return result.node();
        }
        PlanNode top = result.node().skipProjections();
        boolean ordered = top instanceof Sort || top instanceof Limit || top instanceof SingleTaskQuery;
        List<Integer> columnIndexes = rebalanceColumns.stream()
                .map(AstNodes::normalizeName)
                .map(result.names().stream().map(AstNodes::normalizeName).toList()::indexOf)
                .toList();
        if (ordered || columnIndexes.contains(-1)) {
            if (hintColumns != null) {
                hintMessages.add("REBALANCE is ignored: "
                        + (ordered
                                ? "it would undo the result's order."
                                : "it names a column that is not in the result."));
            }
            return result.node();
        }
        return new Rebalance(
                result.node(), columnIndexes.stream().map(result.columns()::get).toList());
    }

    private static Stream<Decision> describeFallbacks(Plan plan) {
        return plan.findNodes(SingleTaskQuery.class).stream()
                .map(SingleTaskQuery::reason)
                .distinct()
                .map(reason ->
                        new Decision("Fallback", 0, "Part of the query runs in one task because of " + reason + "."));
    }
}
