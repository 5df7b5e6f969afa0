package dev.adaptivequery.analyzer.statement;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.FunctionCatalog;
import dev.adaptivequery.analyzer.ast.SqlParser;
import dev.adaptivequery.analyzer.statement.EditedSql.Edit;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.types.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The user's SQL, validated to be one query that reads only declared tables. Nothing is bound before this validation.
 */
public final class UserStatement {

    /** An IN list cannot be empty, but an enum type can. */
    private static final String EMPTY_ENUM = "__aq_no_values";

    private static final Set<String> EXPANDING_TABLE_FUNCTIONS = Set.of("unnest", "json_each", "json_tree");

    /** Matches a format string whose width or precision has four digits or comes from an argument. */
    private static final Pattern LARGE_WIDTH = Pattern.compile("\\d{4}|\\*|\\{[^{}]*+\\{");

    private final SourceText source;
    private final SqlParser parser;
    private final Map<String, @Nullable Object> parameters = new HashMap<>();
    private final List<DynamicPivotColumn> pivotColumns;
    private final JsonNode tree;
    private final List<JsonNode> tableReferences;
    private final List<JsonNode> placeholders;

    public UserStatement(
            String sql, Map<String, @Nullable Object> parameters, List<String> tableNames, SqlParser parser) {
        this.source = new SourceText(sql);
        this.parser = parser;
        parameters.forEach((name, value) -> this.parameters.put(AstNodes.normalizeName(name), value));
        if (sql.indexOf(0) >= 0) {
            throw source.createError("It holds a NUL character; write chr(0) instead.", sql.indexOf(0));
        }
        pivotColumns = findPivotColumns();
        tree = source.parseQuery(parser, createPivotEdits(pivotColumns, List.of()), pivotColumns);
        new StatementValidator(source, tableNames).validateQuery(tree);
        tableReferences = AstNodes.findAll(tree, node -> AstNodes.isType(node, "BASE_TABLE"));
        placeholders = AstNodes.findAll(tree, node -> AstNodes.isClass(node, "PARAMETER"));
        for (JsonNode placeholder : placeholders) {
            if (!this.parameters.containsKey(getParameterName(placeholder))) {
                throw source.createError(
                        "Parameter $" + AstNodes.getText(placeholder, "identifier")
                                + " has no value in spec.parameters.",
                        SourceText.getStart(placeholder));
            }
        }
    }

    String getText() {
        return source.sql();
    }

    /** The references to tables and CTEs. */
    public List<JsonNode> getTableReferences() {
        return tableReferences;
    }

    /** The text of each PIVOT column whose values come from the data, in the order in which to find them. */
    public List<String> getDynamicPivotColumns() {
        return pivotColumns.stream()
                .map(column -> source.sql().substring(column.start(), column.expressionEnd()))
                .toList();
    }

    /**
     * Sets a session variable for each parameter, and returns the next query to plan.
     *
     * @param pivotValues the values of the first {@link #getDynamicPivotColumns}. If columns remain, the query returns
     *     the values of the next one
     */
    public BoundStatement bindStatement(Session session, List<List<String>> pivotValues) {
        placeholders.stream()
                .map(UserStatement::getParameterName)
                .distinct()
                .forEach(name -> Stream.ofNullable(parameters.get(name))
                        .forEach(
                                value -> session.execute("SET VARIABLE " + Sql.quoteIdentifier(name) + " = ?", value)));
        if (pivotValues.stream().anyMatch(List::isEmpty)) {
            session.execute("CREATE TEMPORARY TYPE IF NOT EXISTS " + EMPTY_ENUM + " AS ENUM (SELECT '' WHERE false)");
        }
        List<Edit> edits = createEdits(pivotValues, UserStatement::toVariableSql);
        if (pivotValues.size() < pivotColumns.size()) {
            return new BoundStatement(
                    source,
                    formatValuesQuery(edits, pivotValues.size()),
                    findScalarGenerators(),
                    () -> formatValuesQuery(createEdits(pivotValues, this::toConstantSql), pivotValues.size()),
                    _ -> -1);
        }
        EditedSql text = source.applyEdits(edits);
        return new BoundStatement(
                source,
                text.getText(),
                findScalarGenerators(),
                () -> parser.formatQuery(
                        parser.parseQuery(source.applyEdits(createEdits(pivotValues, this::toConstantSql))
                                .getText())),
                text::toSourceOffset);
    }

    private List<DynamicPivotColumn> findPivotColumns() {
        List<DynamicPivotColumn> candidates = DynamicPivotColumn.findCandidates(source.sql(), parser);
        if (candidates.isEmpty()) {
            return candidates;
        }
        List<String> enumNames = source.parseQuery(parser, createPivotEdits(candidates, List.of()), candidates)
                .findValuesAsText("pivot_enum");
        return candidates.stream()
                .filter(column -> enumNames.contains(column.getEnumName()))
                .toList();
    }

    private String formatValuesQuery(List<Edit> edits, int columnIndex) {
        return parser.formatQuery(
                new PivotValuesQuery(parser, pivotColumns.get(columnIndex).getEnumName())
                        .extractFrom(source.parseQuery(parser, edits, pivotColumns)));
    }

    private List<Edit> createEdits(List<List<String>> pivotValues, Function<JsonNode, String> toParameterSql) {
        List<Edit> edits = createPivotEdits(pivotColumns, pivotValues);
        placeholders.forEach(placeholder -> edits.add(new Edit(
                SourceText.getStart(placeholder), SourceText.getEnd(placeholder), toParameterSql.apply(placeholder))));
        edits.addAll(createTableFunctionEdits());
        return edits;
    }

    private static List<Edit> createPivotEdits(List<DynamicPivotColumn> columns, List<List<String>> pivotValues) {
        List<Edit> edits = new ArrayList<>();
        for (int index = 0; index < columns.size(); index++) {
            DynamicPivotColumn column = columns.get(index);
            edits.addAll(column.createEdits(
                    index < pivotValues.size() ? toInListSql(pivotValues.get(index)) : column.getEnumName()));
        }
        return edits;
    }

    private static String toInListSql(List<String> values) {
        return values.isEmpty()
                ? EMPTY_ENUM
                : values.stream().map(Sql::quoteLiteral).collect(joining(", ", "(", ")"));
    }

    /**
     * DuckDB evaluates a table function's constant argument while it binds, and exports the value. So an argument that
     * can be large, as in {@code FROM unnest(range(1000000))}, becomes a subquery.
     */
    private List<Edit> createTableFunctionEdits() {
        List<JsonNode> tables = findTableFunctions().stream()
                .filter(table -> isExpandingCall(table) || isAliasedRepeat(table))
                .filter(table -> hasGeneratedArgument(table.path("function")))
                .toList();
        List<SqlToken> tokens = tables.isEmpty() ? List.of() : SqlToken.tokenize(source.sql());
        List<Edit> edits = new ArrayList<>();
        for (JsonNode table : tables) {
            List<SqlToken> call = tokens.stream()
                    .dropWhile(token -> token.start() < SourceText.getStart(table) || !token.isAnyOf("("))
                    .toList();
            int depth = call.getFirst().depth();
            SqlToken terminator = call.stream()
                    .skip(1)
                    .filter(token -> token.depth() == depth || (token.depth() == depth + 1 && token.isAnyOf(",")))
                    .findFirst()
                    .orElseThrow();
            if (isExpandingCall(table)) {
                edits.add(Edit.insertAt(call.getFirst().getEnd(), "(SELECT "));
                edits.add(Edit.insertAt(terminator.start(), ")"));
            } else {
                // repeat takes no subquery, so repeat(value, count) becomes (SELECT value FROM repeat(0, count)).
                SqlToken closingParenthesis = call.stream()
                        .skip(1)
                        .filter(token -> token.depth() == depth)
                        .findFirst()
                        .orElseThrow();
                edits.add(new Edit(SourceText.getStart(table), call.getFirst().getEnd(), "(SELECT "));
                edits.add(Edit.insertAt(terminator.start(), " FROM repeat(0"));
                edits.add(Edit.insertAt(closingParenthesis.getEnd(), ")"));
            }
        }
        return edits;
    }

    private Set<String> findScalarGenerators() {
        Set<JsonNode> tableFunctions = Collections.newSetFromMap(new IdentityHashMap<>());
        findTableFunctions().forEach(table -> tableFunctions.add(table.path("function")));
        return AstNodes.findAll(tree, node -> isGenerator(node) && !tableFunctions.contains(node)).stream()
                .map(AstNodes::getFunctionName)
                .collect(Collectors.toSet());
    }

    private static boolean isGenerator(JsonNode node) {
        String function = AstNodes.getFunctionName(node);
        if (FunctionCatalog.FORMATTERS.contains(function)) {
            return AstNodes.getConstantText(node.path("arguments").path(0).path("expression"))
                    .map(format -> LARGE_WIDTH.matcher(format).find())
                    .orElse(true);
        }
        if (FunctionCatalog.REPLACERS.contains(function)) {
            return !AstNodes.containsNode(node, child -> AstNodes.isClass(child, "COLUMN_REF"));
        }
        return FunctionCatalog.GENERATORS.contains(function);
    }

    private List<JsonNode> findTableFunctions() {
        return AstNodes.findAll(tree, node -> AstNodes.isType(node, "TABLE_FUNCTION"));
    }

    private static boolean isExpandingCall(JsonNode table) {
        return EXPANDING_TABLE_FUNCTIONS.contains(AstNodes.getFunctionName(table.path("function")));
    }

    /** Without a column alias, the value is also the column's name. A volatile value must be evaluated only once. */
    private static boolean isAliasedRepeat(JsonNode table) {
        return AstNodes.getFunctionName(table.path("function")).equals("repeat")
                && AstNodes.hasField(table, "column_name_alias")
                && !AstNodes.getText(table, "with_ordinality").equals("WITH_ORDINALITY")
                && !AstNodes.containsNode(
                        table, node -> FunctionCatalog.VOLATILE.contains(AstNodes.getFunctionName(node)));
    }

    private static boolean hasGeneratedArgument(JsonNode call) {
        JsonNode argument = call.path("arguments").path(0);
        return AstNodes.containsNode(argument, UserStatement::isGenerator)
                && !AstNodes.containsNode(
                        argument, node -> AstNodes.isClass(node, "COLUMN_REF") || AstNodes.isClass(node, "SUBQUERY"));
    }

    private String toConstantSql(JsonNode placeholder) {
        Object value = parameters.get(getParameterName(placeholder));
        return value instanceof String text ? Sql.quoteLiteral(text) : "(" + value + ")";
    }

    private static String toVariableSql(JsonNode placeholder) {
        return " getvariable(" + Sql.quoteLiteral(getParameterName(placeholder)) + ")";
    }

    private static String getParameterName(JsonNode placeholder) {
        return AstNodes.normalizeName(AstNodes.getText(placeholder, "identifier"));
    }
}
