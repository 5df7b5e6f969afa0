package dev.adaptivequery.analyzer.statement;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.FunctionCatalog;
import dev.adaptivequery.duckdb.SqlLimits;
import dev.adaptivequery.planner.text.Descriptions;
import dev.adaptivequery.types.Sql;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Checks that a syntax tree changes nothing, and reads only {@code tableNames}. */
record StatementValidator(SourceText source, List<String> tableNames) {
    private static final Pattern WRITE_NODE_TYPE = Pattern.compile("(INSERT|UPDATE|DELETE|MERGE|COPY).*_NODE");

    void validateQuery(JsonNode tree) {
        if (AstNodes.containsNode(
                tree,
                node -> WRITE_NODE_TYPE.matcher(AstNodes.getText(node, "type")).matches())) {
            throw source.createNotAQueryError();
        }
        if (AstNodes.containsNode(
                tree, node -> AstNodes.isType(node, "SHOW_REF") && !AstNodes.hasField(node, "query"))) {
            throw source.createError(
                    "There is no catalog to list. DESCRIBE and SUMMARIZE take a query or a table of spec.tables.", -1);
        }
        validateTableReferences(tree);
        for (JsonNode table : AstNodes.findAll(tree, node -> AstNodes.isType(node, "TABLE_FUNCTION"))) {
            String function = AstNodes.getFunctionName(table.path("function"));
            if (!FunctionCatalog.TABLE_FUNCTIONS.contains(function)) {
                throw source.createError(
                        "The table function " + function
                                + " is not allowed. Declare files in spec.tables and name the table.",
                        SourceText.getStart(table));
            }
        }
    }

    /** DuckDB's parser does not count these levels, and the time to export them grows faster than quadratically. */
    private static void validateCteDepth(JsonNode ctes) {
        if (ctes.size() <= SqlLimits.MAX_DEPTH) {
            return;
        }
        Map<String, Integer> depthsByName = new HashMap<>();
        for (JsonNode cte : ctes) {
            int inputDepth = AstNodes.findAll(cte, node -> AstNodes.isType(node, "BASE_TABLE")).stream()
                    .map(table -> AstNodes.normalizeName(AstNodes.getText(table, "table_name")))
                    .mapToInt(name -> depthsByName.getOrDefault(name, 0))
                    .max()
                    .orElse(0);
            if (inputDepth >= SqlLimits.MAX_DEPTH) {
                throw SqlLimits.createCteChainFailure();
            }
            depthsByName.put(AstNodes.normalizeName(AstNodes.getText(cte, "key")), inputDepth + 1);
        }
    }

    private void validateTableReferences(JsonNode tree) {
        Set<String> knownNames =
                tableNames.stream().map(AstNodes::normalizeName).collect(Collectors.toCollection(HashSet::new));
        for (JsonNode query : AstNodes.findAll(tree, node -> node.has("cte_map"))) {
            JsonNode ctes = query.path("cte_map").path("map");
            validateCteDepth(ctes);
            ctes.forEach(cte -> knownNames.add(AstNodes.normalizeName(AstNodes.getText(cte, "key"))));
        }
        for (JsonNode table : AstNodes.findAll(tree, node -> AstNodes.isType(node, "BASE_TABLE"))) {
            List<String> path = AstNodes.toTextList(table.path("qualified_name").path("path"));
            if (!knownNames.contains(AstNodes.normalizeName(AstNodes.getText(table, "table_name")))
                    || (path.size() > 1 && !path.getFirst().equalsIgnoreCase("recurring"))) {
                throw source.createError(describeUnknownTable(String.join(".", path)), SourceText.getStart(table));
            }
        }
    }

    private String describeUnknownTable(String name) {
        if (tableNames.stream().anyMatch(name::equalsIgnoreCase)) {
            return "The name of table " + name + " contains a dot, so write it in double quotes: "
                    + Sql.quoteIdentifier(name) + ".";
        }
        return "Table " + name + " is not in spec.tables, "
                + (tableNames.isEmpty()
                        ? "which is empty."
                        : "which has " + Descriptions.truncateText(String.join(", ", tableNames)) + ".");
    }
}
