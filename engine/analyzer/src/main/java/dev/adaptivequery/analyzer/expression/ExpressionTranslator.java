package dev.adaptivequery.analyzer.expression;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.FunctionCatalog;
import dev.adaptivequery.analyzer.ast.NotDistributableException;
import dev.adaptivequery.analyzer.ast.SqlParser;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.planner.plan.Assignment;
import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.planner.sql.FragmentSql;
import dev.adaptivequery.planner.text.Descriptions;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Allocates the plan's columns, and translates resolved syntax trees into typed expressions. */
public final class ExpressionTranslator {
    static final String UNSHUFFLEABLE_REASON = "a VARIANT or aggregate state, which cannot cross a shuffle";

    private static final int MAX_LABEL_LENGTH = 48;

    private final Session session;
    private final SqlParser parser;
    private final Map<String, Column> columnsByName = new HashMap<>();

    /** By the target type of a cast, or by the SQL of any other expression. */
    private final Map<JsonNode, Type> resolvedTypes = new HashMap<>();

    public ExpressionTranslator(Session session, SqlParser parser) {
        this.session = session;
        this.parser = parser;
    }

    public Column createColumn(String label, Type type) {
        String truncatedLabel = label.length() <= MAX_LABEL_LENGTH
                ? label
                : label.substring(0, label.offsetByCodePoints(0, MAX_LABEL_LENGTH / 2)) + "...";
        Column column = new Column(truncatedLabel + "#" + (columnsByName.size() + 1), type);
        columnsByName.put(column.name(), column);
        return column;
    }

    /** Creates a plan column for each column that DuckDB has described. */
    public List<Column> createColumns(List<Column> describedColumns) {
        return describedColumns.stream()
                .map(column -> createColumn(column.name(), column.type()))
                .toList();
    }

    /** Assigns each column to a new one, so that a query can read a relation twice. */
    public List<Assignment> copyColumns(List<Column> originals) {
        return originals.stream()
                .map(column -> new Assignment(createColumn(column.getLabel(), column.type()), Expression.of(column)))
                .toList();
    }

    /** Whether the shuffle format cannot store the column exactly, or equal values of it can hash differently. */
    public static boolean isUnshuffleable(Column column) {
        return column.type()
                .containsType(type -> type == PrimitiveType.VARIANT || type == PrimitiveType.AGGREGATE_STATE);
    }

    public Optional<Column> asColumn(JsonNode tree) {
        return AstNodes.isClass(tree, "COLUMN_REF")
                ? Optional.ofNullable(
                        columnsByName.get(tree.path("column_names").path(0).asText()))
                : Optional.empty();
    }

    public List<Column> getReferencedColumns(JsonNode tree) {
        return AstNodes.findAll(tree, node -> node.has("column_names")).stream()
                .flatMap(node -> asColumn(node).stream())
                .distinct()
                .toList();
    }

    public List<Expression> translateAll(List<JsonNode> trees) {
        Iterator<String> formatted = parser.formatExpressions(trees.stream()
                        .filter(tree -> asColumn(tree).isEmpty())
                        .map(ExpressionTranslator::prepareForFormatting)
                        .toList())
                .iterator();
        return trees.stream()
                .map(tree -> asColumn(tree)
                        .map(Expression::of)
                        .orElseGet(() ->
                                new Expression(formatted.next(), getReferencedColumns(tree), isDeterministic(tree))))
                .toList();
    }

    /** Assigns each expression to a new column. */
    public List<Assignment> assignColumns(List<JsonNode> trees) {
        List<Expression> expressions = translateAll(trees);
        List<Type> types = findTypes(trees, expressions);
        List<Assignment> assignments = IntStream.range(0, expressions.size())
                .mapToObj(index -> new Assignment(
                        createColumn(
                                Descriptions.formatExpression(
                                        expressions.get(index).sql()),
                                types.get(index)),
                        expressions.get(index)))
                .toList();
        if (assignments.stream().anyMatch(assignment -> isUnshuffleable(assignment.column()))) {
            throw new NotDistributableException(UNSHUFFLEABLE_REASON);
        }
        return assignments;
    }

    /** Binding is slow, and the exporter wraps many expressions in a cast, so DuckDB resolves each cast's type only once. */
    private List<Type> findTypes(List<JsonNode> trees, List<Expression> expressions) {
        Map<JsonNode, Expression> unresolved = new LinkedHashMap<>();
        List<JsonNode> keys = new ArrayList<>();
        for (int index = 0; index < trees.size(); index++) {
            JsonNode tree = trees.get(index);
            JsonNode key = AstNodes.isClass(tree, "CAST") && tree.has("type_expr")
                    ? tree.get("type_expr")
                    : TextNode.valueOf(expressions.get(index).sql());
            keys.add(key);
            if (!resolvedTypes.containsKey(key)) {
                unresolved.putIfAbsent(key, expressions.get(index));
            }
        }
        if (!unresolved.isEmpty()) {
            Iterator<Column> described = session.describe(buildProbeQuery(List.copyOf(unresolved.values())))
                    .iterator();
            unresolved
                    .keySet()
                    .forEach(key -> resolvedTypes.put(key, described.next().type()));
        }
        return keys.stream().map(key -> requireNonNull(resolvedTypes.get(key))).toList();
    }

    /** Builds a query that selects the expressions from an empty input, so that DuckDB can bind them. */
    public static String buildProbeQuery(List<Expression> expressions) {
        return IntStream.range(0, expressions.size())
                        .mapToObj(index -> expressions.get(index).sql() + " AS value" + index)
                        .collect(joining(", ", "SELECT ", ""))
                + " FROM ("
                + FragmentSql.renderEmptyQuery(Expression.and(expressions).columns()) + ")";
    }

    public static boolean isDeterministic(JsonNode tree) {
        return !AstNodes.containsNode(tree, node -> FunctionCatalog.VOLATILE.contains(AstNodes.getFunctionName(node)));
    }

    private static JsonNode prepareForFormatting(JsonNode tree) {
        ObjectNode copy = tree.deepCopy();
        copy.remove("alias");
        AstNodes.findAll(
                        copy,
                        node -> FunctionCatalog.OPERATORS.contains(AstNodes.getFunctionName(node))
                                && AstNodes.getArguments(node).size() == 2)
                .forEach(call -> ((ObjectNode) call).put("is_operator", true));
        return copy;
    }
}
