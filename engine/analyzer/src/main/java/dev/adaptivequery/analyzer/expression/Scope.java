package dev.adaptivequery.analyzer.expression;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.NotDistributableException;
import dev.adaptivequery.types.Column;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The columns that the expressions of one SELECT can reference.
 *
 * @param columns by relation name and column name, in lower case
 */
public record Scope(Map<List<String>, Column> columns) {
    private static final List<String> MARK = List.of("__mark_join_marker");

    /** The columns of a table reference, under its alias and column aliases. */
    public static Scope of(JsonNode table, List<String> names, List<Column> columns) {
        String alias = AstNodes.getRelationName(table);
        List<String> aliases = AstNodes.toTextList(table.path("column_name_alias"));
        Map<List<String>, Column> columnsByName = new LinkedHashMap<>();
        for (int index = 0; index < columns.size(); index++) {
            columnsByName.put(
                    List.of(
                            AstNodes.normalizeName(alias),
                            AstNodes.normalizeName(index < aliases.size() ? aliases.get(index) : names.get(index))),
                    columns.get(index));
        }
        return new Scope(columnsByName);
    }

    public Scope merge(Scope other) {
        Map<List<String>, Column> merged = new LinkedHashMap<>(columns);
        merged.putAll(other.columns);
        return new Scope(merged);
    }

    /** Returns a scope in which no two names share a column, and adds the necessary copies to {@code planBuilder}. */
    public Scope withDistinctColumns(PlanBuilder planBuilder) {
        Iterator<Column> copies =
                planBuilder.copyColumns(List.copyOf(columns.values())).iterator();
        Map<List<String>, Column> distinctColumns = new LinkedHashMap<>(columns);
        distinctColumns.replaceAll((_, _) -> copies.next());
        return new Scope(distinctColumns);
    }

    public Scope withMark(Column mark) {
        return merge(new Scope(Map.of(MARK, mark)));
    }

    /** Returns a copy of {@code expression} whose column references use the plan's column names. */
    public JsonNode resolveColumns(JsonNode expression) {
        return resolveColumns(expression, Set.of());
    }

    private JsonNode resolveColumns(JsonNode expression, Set<String> lambdaParameters) {
        return AstNodes.rewrite(expression, tree -> {
            if (AstNodes.isClass(tree, "SUBQUERY")
                    || AstNodes.isClass(tree, "STAR")
                    || AstNodes.isClass(tree, "POSITIONAL_REFERENCE")) {
                throw new NotDistributableException("a subquery that DuckDB keeps inside an expression");
            }
            if (AstNodes.isClass(tree, "LAMBDA")) {
                Set<String> parameters = new HashSet<>(lambdaParameters);
                AstNodes.findAll(tree.path("lhs"), node -> AstNodes.isClass(node, "COLUMN_REF"))
                        .forEach(node -> parameters.add(getQualifiedName(node).getFirst()));
                return Optional.of(AstNodes.rewriteFields(tree, node -> Optional.of(resolveColumns(node, parameters))));
            }
            if (AstNodes.isClass(tree, "COLLATE") && !AstNodes.isCollation(tree)) {
                return Optional.of(resolveColumns(tree.path("child"), lambdaParameters));
            }
            if (!AstNodes.isClass(tree, "COLUMN_REF")) {
                return Optional.empty();
            }
            Optional<JsonNode> resolved = resolveReference(tree);
            if (resolved.isEmpty()
                    && !lambdaParameters.contains(getQualifiedName(tree).getFirst())) {
                throw new NotDistributableException("a lateral reference");
            }
            return resolved;
        });
    }

    /** The exporter writes the field of a struct column as {@code relation.column.field}. */
    private Optional<JsonNode> resolveReference(JsonNode reference) {
        List<String> key = getColumnKey(reference);
        Column column = columns.get(key);
        if (column == null) {
            return Optional.empty();
        }
        List<String> names = AstNodes.toTextList(reference.path("column_names"));
        JsonNode resolved = AstNodes.createColumnReference(column.name());
        for (String field : names.subList(key.size(), names.size())) {
            resolved = AstNodes.createFieldAccess(resolved, field);
        }
        return Optional.of(resolved);
    }

    /** The key in {@link #columns} of the column that {@code reference} reads. */
    public static List<String> getColumnKey(JsonNode reference) {
        List<String> names = getQualifiedName(reference);
        return names.subList(0, Math.min(2, names.size()));
    }

    private static List<String> getQualifiedName(JsonNode reference) {
        return AstNodes.toTextList(reference.path("column_names")).stream()
                .map(AstNodes::normalizeName)
                .toList();
    }
}
