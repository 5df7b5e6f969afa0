package dev.adaptivequery.analyzer.export;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.CteScopes;
import dev.adaptivequery.analyzer.ast.SqlParser;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Rewrites a PIVOT with many values as two aggregations, because DuckDB takes minutes to export its own plan for one. The
 * first aggregation computes each cell with the index of its values, and the second collects each group's cells in lists.
 */
record WidePivotRewriter(Session session, SqlParser parser, JsonNode statement) {
    /** DuckDB plans up to this many combinations of values as filtered aggregates, which it exports well. */
    private static final int MAX_NARROW_COMBINATIONS = 20;

    private static final Pattern CANONICAL_INTEGER = Pattern.compile("0|-?[1-9]\\d{0,17}");

    static boolean isWidePivot(JsonNode node) {
        return AstNodes.isType(node, "PIVOT")
                && AstNodes.hasField(node, "aggregates")
                && countCombinations(node) > MAX_NARROW_COMBINATIONS
                && AstNodes.toList(node.path("pivots")).stream()
                        .allMatch(column -> column.path("pivot_expressions").size() == 1
                                && getValues(column).size()
                                        == column.path("entries").size());
    }

    JsonNode rewritePivots() {
        return AstNodes.rewrite(statement, this::findReplacement);
    }

    private Optional<JsonNode> findReplacement(JsonNode node) {
        if (!isWidePivot(node)) {
            return Optional.empty();
        }
        String source = parser.formatTableReference(AstNodes.rewrite(node.path("source"), this::findReplacement));
        ObjectNode subquery = parser.parseTableReference("(" + buildQuery(node, source) + ")");
        List.of("alias", "column_name_alias", "sample").forEach(field -> subquery.set(field, node.get(field)));
        return Optional.of(subquery);
    }

    private String buildQuery(JsonNode pivot, String source) {
        List<String> aggregates = parser.formatExpressions(AstNodes.toList(pivot.path("aggregates")).stream()
                .map(AstNodes::removeAlias)
                .toList());
        List<String> names = describeColumns(pivot).stream().map(Column::toSql).toList();
        int aggregateCount = aggregates.size();
        int groupCount = names.size() - ((int) countCombinations(pivot)) * aggregateCount;
        String groups = join(groupCount, index -> "__aq_group" + index + ", ");
        String cells = "SELECT " + join(groupCount, index -> names.get(index) + " AS __aq_group" + index + ", ")
                + join(aggregateCount, index -> aggregates.get(index) + " AS __aq_cell" + index + ", ")
                + buildCombinationIndex(pivot) + " AS __aq_index FROM " + source
                + " GROUP BY " + join(groupCount, index -> (index + 1) + ", ") + (groupCount + aggregateCount + 1);
        String lists = "SELECT " + groups
                + join(aggregateCount, index -> "list(__aq_cell%1$d) AS __aq_cells%1$d, ".formatted(index))
                + "list(__aq_index) AS __aq_indexes FROM (" + cells + ") GROUP BY ALL";
        // The last element of each list is the aggregate of no rows, for the combinations that a group lacks.
        String emptyCells =
                "SELECT " + join(aggregateCount, index -> aggregates.get(index) + " AS __aq_empty" + index + ", ")
                        + "FROM " + source + " WHERE false";
        String rows = "SELECT " + groups
                + join(
                        aggregateCount,
                        index -> "list_append(__aq_cells%1$d, __aq_empty%1$d) AS __aq_row%1$d, ".formatted(index))
                + "__aq_indexes FROM (" + lists + ") CROSS JOIN (" + emptyCells + ")";
        return "SELECT " + join(groupCount, index -> "__aq_group" + index + " AS " + names.get(index) + ", ")
                + join(
                        names.size() - groupCount,
                        index -> "__aq_row%d[coalesce(list_position(__aq_indexes, %d), -1)] AS %s, "
                                .formatted(
                                        index % aggregateCount, index / aggregateCount, names.get(groupCount + index)))
                + "FROM (" + rows + ")";
    }

    /** DuckDB decides the groups and the names: first the groups, then each aggregate of each combination. */
    private List<Column> describeColumns(JsonNode pivot) {
        ObjectNode unaliased = pivot.deepCopy();
        unaliased.putArray("column_name_alias");
        ObjectNode query = ((ObjectNode) parser.parseQuery("FROM t")).set("from_table", unaliased);
        return session.describe(parser.formatQuery(new CteScopes(parser, statement).addVisibleCtes(query, pivot)));
    }

    /** The index of a row's values among the combinations, from 0; NULL if a value is not listed. */
    private String buildCombinationIndex(JsonNode pivot) {
        String index = "0";
        for (JsonNode column : pivot.path("pivots")) {
            String value = parser.formatExpressions(AstNodes.toList(column.path("pivot_expressions")))
                    .getFirst();
            List<String> values = getValues(column);
            index = "(%s * %d + list_position(%s, CAST(%s AS VARCHAR)) - 1)"
                    .formatted(index, values.size(), Sql.quoteLiteralList(values), value);
        }
        return index;
    }

    /** Returns the text of those listed values that are strings or integers. */
    private static List<String> getValues(JsonNode column) {
        List<String> values = new ArrayList<>();
        for (JsonNode entry : column.path("entries")) {
            JsonNode literal = entry.path("star_expr").path("literal");
            String kind = AstNodes.getText(literal, "kind");
            String text = AstNodes.getText(literal, "text");
            if (kind.equals("STRING")
                    || (kind.equals("INTEGER")
                            && CANONICAL_INTEGER.matcher(text).matches())) {
                values.add(text);
            }
        }
        return values;
    }

    private static double countCombinations(JsonNode pivot) {
        return AstNodes.toList(pivot.path("pivots")).stream()
                .mapToDouble(column -> column.path("entries").size())
                .reduce(1, (first, second) -> first * second);
    }

    private static String join(int count, IntFunction<String> toText) {
        return IntStream.range(0, count).mapToObj(toText).collect(joining());
    }
}
