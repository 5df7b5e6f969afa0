package dev.adaptivequery.analyzer.scan;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.ConstantLists;
import dev.adaptivequery.analyzer.ast.SqlParser;
import dev.adaptivequery.analyzer.expression.ExpressionTranslator;
import dev.adaptivequery.connector.spi.ScanRequest;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.planner.plan.ColumnPruning;
import dev.adaptivequery.planner.plan.Filter;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates the plan's scans, and records the filters directly above each for pruning. */
public final class ScanRegistry {
    private static final Map<String, String> OPERATORS = Map.of(
            "COMPARE_EQUAL",
            "=",
            "COMPARE_LESSTHAN",
            "<",
            "COMPARE_LESSTHANOREQUALTO",
            "<=",
            "COMPARE_GREATERTHAN",
            ">",
            "COMPARE_GREATERTHANOREQUALTO",
            ">=");

    private final Session session;
    private final SqlParser parser;
    private final ExpressionTranslator expressions;
    private final Map<String, String> tablesByStubPath;
    private final Set<String> hintedTables;
    private final Map<String, List<Column>> schemas = new HashMap<>();
    private final List<List<JsonNode>> filters = new ArrayList<>();

    public ScanRegistry(
            Session session,
            SqlParser parser,
            ExpressionTranslator expressions,
            Map<String, String> tablesByStubPath,
            Set<String> hintedTables) {
        this.session = session;
        this.parser = parser;
        this.expressions = expressions;
        this.tablesByStubPath = tablesByStubPath;
        this.hintedTables = hintedTables;
    }

    /** A plan whose scans are numbered from 0 and read only the required columns, with the request of each scan. */
    public record ScanPlan(Plan plan, List<ScanRequest> requests) {}

    public static boolean isScan(JsonNode table) {
        return AstNodes.isType(table, "TABLE_FUNCTION")
                && AstNodes.getFunctionName(table.path("function")).equals("read_parquet");
    }

    public Scan importScan(JsonNode table) {
        String stubPath = AstNodes.getConstantText(
                        AstNodes.getArguments(table.path("function")).getFirst())
                .orElse("");
        String name = tablesByStubPath.get(stubPath);
        if (name == null) {
            throw QueryFailure.ofSafe(FailureReason.InvalidSql, "The SQL reads a file that is not one of spec.tables.");
        }
        List<Column> schema = schemas.computeIfAbsent(
                stubPath,
                _ -> session.describe("FROM "
                        + parser.formatTableReference(AstNodes.rewriteFields(table, _ -> Optional.empty())
                                .without("column_name_alias"))));
        return createScan(name, schema);
    }

    /** The path of the schema stub that {@code scan} reads. */
    public String getStubPath(Scan scan) {
        return tablesByStubPath.entrySet().stream()
                .filter(entry -> entry.getValue().equals(scan.table()))
                .findFirst()
                .orElseThrow()
                .getKey();
    }

    public Scan createScan(String table, List<Column> schema) {
        filters.add(new ArrayList<>());
        return new Scan(
                filters.size() - 1,
                table,
                expressions.createColumns(schema),
                schema.stream().map(Column::name).toList(),
                false,
                hintedTables.contains(AstNodes.normalizeName(table)));
    }

    /** A subplan with several readers is renamed or aggregated first, so no reader's filter reaches its scan. */
    public void recordFilter(PlanNode input, List<JsonNode> conjuncts) {
        if (input instanceof Scan scan) {
            filters.get(scan.id())
                    .addAll(conjuncts.stream()
                            .filter(ExpressionTranslator::isDeterministic)
                            .toList());
        } else if (input instanceof Filter || (input instanceof Project project && project.isIdentity())) {
            recordFilter(input.children().getFirst(), conjuncts);
        }
    }

    public ScanPlan buildScanRequests(Plan imported) {
        Plan plan = imported.mapTrees(ColumnPruning::pruneColumns);
        Set<Column> used = new HashSet<>();
        plan.roots().forEach(root -> used.addAll(root.columns()));
        plan.sharedPlans().values().forEach(tree -> used.addAll(tree.columns()));
        plan.findNodes(PlanNode.class)
                .forEach(node -> node.getExpressions().forEach(expression -> used.addAll(expression.columns())));
        ScanLimits limits = ScanLimits.of(plan);
        Map<Integer, Scan> prunedScans = new HashMap<>();
        List<ScanRequest> requests = new ArrayList<>();
        for (Scan scan : plan.findNodes(Scan.class)) {
            if (!prunedScans.containsKey(scan.id())) {
                List<Column> columns =
                        scan.columns().stream().filter(used::contains).toList();
                List<String> names = columns.stream().map(scan::getSourceName).toList();
                prunedScans.put(
                        scan.id(),
                        new Scan(requests.size(), scan.table(), columns, names, false, scan.broadcastHint()));
                requests.add(buildScanRequest(scan, names, limits.findLimit(scan)));
            }
        }
        return new ScanPlan(
                plan.transform(node -> node instanceof Scan scan ? requireNonNull(prunedScans.get(scan.id())) : node)
                        .mapTrees(ColumnPruning::pruneColumns),
                requests);
    }

    private ScanRequest buildScanRequest(Scan scan, List<String> names, @Nullable Long limit) {
        List<JsonNode> conjuncts = filters.get(scan.id()).stream().distinct().toList();
        List<String> sql = parser.formatExpressions(conjuncts.stream()
                .map(conjunct -> AstNodes.rewrite(
                        conjunct,
                        tree -> expressions
                                .asColumn(tree)
                                .map(column -> AstNodes.createColumnReference(scan.getSourceName(column)))))
                .toList());
        List<ScanRequest.Condition> conditions = IntStream.range(0, conjuncts.size())
                // A lambda parameter could shadow a column of the same name.
                .filter(index -> AstNodes.findAll(conjuncts.get(index), tree -> AstNodes.isClass(tree, "LAMBDA"))
                        .isEmpty())
                .mapToObj(index -> new ScanRequest.Condition(
                        sql.get(index),
                        expressions.getReferencedColumns(conjuncts.get(index)).stream()
                                .map(scan::getSourceName)
                                .toList()))
                .toList();
        return new ScanRequest(
                scan.table(),
                names,
                conditions,
                conjuncts.stream()
                        .flatMap(conjunct -> extractComparisons(scan, conjunct))
                        .toList(),
                limit);
    }

    private Stream<ScanRequest.Comparison> extractComparisons(Scan scan, JsonNode conjunct) {
        String operator = OPERATORS.get(AstNodes.getText(conjunct, "type"));
        if (operator != null) {
            return toComparison(scan, conjunct.path("left"), operator, List.of(conjunct.path("right")));
        }
        if (AstNodes.isType(conjunct, "COMPARE_BETWEEN")) {
            return Stream.concat(
                    toComparison(scan, conjunct.path("input"), ">=", List.of(conjunct.path("lower"))),
                    toComparison(scan, conjunct.path("input"), "<=", List.of(conjunct.path("upper"))));
        }
        List<JsonNode> children = AstNodes.toList(conjunct.path("children"));
        return AstNodes.isType(conjunct, "COMPARE_IN") && children.size() <= ConstantLists.MAX_PARSED_SIZE
                ? toComparison(scan, children.getFirst(), "=", children.subList(1, children.size()))
                : Stream.empty();
    }

    private Stream<ScanRequest.Comparison> toComparison(
            Scan scan, JsonNode column, String operator, List<JsonNode> constants) {
        return expressions
                .asColumn(column)
                .filter(bare -> constants.stream()
                        .allMatch(constant -> AstNodes.getConstantText(constant).isPresent()))
                .map(bare -> new ScanRequest.Comparison(
                        scan.getSourceName(bare), operator, parser.formatExpressions(constants)))
                .stream();
    }

    /** Estimates the fraction of rows that a conjunct keeps. Run-time statistics correct it. */
    public static double estimateSelectivity(JsonNode conjunct) {
        return switch (AstNodes.getText(conjunct, "type")) {
            case "OPERATOR_IS_NOT_NULL" -> 1;
            case "COMPARE_NOTEQUAL", "COMPARE_NOT_IN", "COMPARE_DISTINCT_FROM", "OPERATOR_NOT" -> 0.9;
            case "COMPARE_LESSTHAN",
                    "COMPARE_LESSTHANOREQUALTO",
                    "COMPARE_GREATERTHAN",
                    "COMPARE_GREATERTHANOREQUALTO" -> 0.45;
            case "COMPARE_EQUAL", "OPERATOR_IS_NULL" -> 0.15;
            default -> 0.25;
        };
    }
}
