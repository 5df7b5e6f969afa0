package dev.adaptivequery.analyzer.statement;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.CteScopes;
import dev.adaptivequery.analyzer.ast.SqlParser;
import dev.adaptivequery.duckdb.SqlLimits;
import java.util.Optional;

/** Builds the query that returns the values of one {@link DynamicPivotColumn}, as text and in the order of their columns. */
record PivotValuesQuery(SqlParser parser, String enumName) {
    /** The field of a pivot column's tree that holds its subquery. DuckDB's own trees do not have it. */
    static final String SUBQUERY_FIELD = "values_subquery";

    ObjectNode extractFrom(JsonNode statement) {
        CteScopes scopes = new CteScopes(parser, statement);
        for (JsonNode pivot : AstNodes.findAll(statement, node -> AstNodes.isType(node, "PIVOT"))) {
            for (JsonNode column : pivot.path("pivots")) {
                if (AstNodes.getText(column, "pivot_enum").equals(enumName)) {
                    return scopes.addVisibleCtes(buildQuery(scopes, pivot.path("source"), column), pivot);
                }
            }
        }
        throw new IllegalStateException("The statement has no PIVOT on " + enumName);
    }

    /** The limit lets one value too many through, so that exceeding it is an error. */
    private ObjectNode buildQuery(CteScopes scopes, JsonNode source, JsonNode column) {
        String limit = " LIMIT " + (SqlLimits.MAX_PIVOT_COLUMNS + 1);
        if (column.has(SUBQUERY_FIELD)) {
            return scopes.selectFrom(
                    "SELECT CAST(COLUMNS(*) AS VARCHAR) FROM (SELECT 1)" + limit, column.get(SUBQUERY_FIELD));
        }
        ObjectNode query = (ObjectNode) AstNodes.rewrite(
                parser.parseQuery(
                        "SELECT DISTINCT CAST(e AS VARCHAR) AS __aq_value WHERE e IS NOT NULL ORDER BY 1" + limit),
                node -> Optional.of(column.path("pivot_expressions").path(0))
                        .filter(_ -> AstNodes.isClass(node, "COLUMN_REF")));
        return query.set("from_table", source);
    }
}
