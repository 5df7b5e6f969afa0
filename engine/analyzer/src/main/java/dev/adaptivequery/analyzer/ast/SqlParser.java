package dev.adaptivequery.analyzer.ast;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.duckdb.SqlLimits;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** DuckDB's parser and printer. Neither binds nor runs anything. */
public final class SqlParser {
    private static final String SELECT = SqlPrinter.SELECT;

    private final Session session;
    private final ObjectNode emptySelect;
    private final ConstantLists constantLists = new ConstantLists();

    public SqlParser(Session session) {
        this.session = session;
        this.emptySelect = (ObjectNode) parseQuery("SELECT 1");
    }

    /** Returns the syntax trees of all statements, or DuckDB's error. */
    public JsonNode parseStatements(String sql) {
        return parseJson(serializeSql(sql));
    }

    /** Like {@link #parseStatements}, but throws if {@code sql} is deeper than {@link SqlLimits#MAX_DEPTH}. */
    public JsonNode parseUserStatements(String sql) {
        // Each level takes at least one character.
        if (sql.length() < SqlLimits.MAX_DEPTH / 2) {
            return parseStatements(sql);
        }
        session.execute("SET SESSION max_expression_depth = " + SqlLimits.MAX_DEPTH);
        try {
            JsonNode parsed = parseStatements(sql);
            SqlLimits.findViolation(AstNodes.getText(parsed, "error_message")).ifPresent(failure -> {
                throw failure;
            });
            return parsed;
        } finally {
            session.execute("SET SESSION max_expression_depth = " + SqlLimits.MAX_GENERATED_DEPTH);
        }
    }

    /** Parses a generated query. Source positions are removed, so that equal expressions have equal trees. */
    public JsonNode parseQuery(String sql) {
        return tryParseQuery(sql)
                .orElseThrow(() -> new IllegalStateException("DuckDB cannot parse the generated SQL: " + sql));
    }

    /** Like {@link #parseQuery}, but empty if {@code sql} does not parse. */
    public Optional<JsonNode> tryParseQuery(String sql) {
        JsonNode parsed = AstReader.readTree(serializeSql(sql), false);
        if (parsed.path("error").asBoolean()) {
            return Optional.empty();
        }
        JsonNode query = parsed.path("statements").path(0).path("node");
        return Optional.of(sql.indexOf(0) < 0 ? query : AstNodes.rewrite(query, this::escapeNul));
    }

    /** Like {@link #tryParseQuery}, for the result of {@code EXPLAIN (SQL)}. See {@link ConstantLists}. */
    public Optional<JsonNode> tryParseExport(String sql) {
        return tryParseQuery(constantLists.replaceLists(sql));
    }

    public ObjectNode parseExpression(String sql) {
        return (ObjectNode) parseQuery(SELECT + sql).path("select_list").path(0);
    }

    public ObjectNode parseTableReference(String sql) {
        return (ObjectNode) parseQuery("FROM " + sql).path("from_table");
    }

    /** DuckDB's printer silently truncates a string constant at a NUL. */
    private Optional<JsonNode> escapeNul(JsonNode tree) {
        return AstNodes.getConstantText(tree)
                .filter(text -> AstNodes.isClass(tree, "CONSTANT") && text.indexOf(0) >= 0)
                .map(text -> {
                    String bytes = HexFormat.of().formatHex(text.getBytes(UTF_8));
                    return parseExpression("decode(unhex('" + bytes + "'))")
                            .put("alias", AstNodes.getText(tree, "alias"));
                });
    }

    public String formatQuery(JsonNode query) {
        return formatQueries(List.of(query)).getFirst();
    }

    public List<String> formatExpressions(List<JsonNode> expressions) {
        List<JsonNode> queries = expressions.stream()
                .<JsonNode>map(expression -> SqlPrinter.createSelect(emptySelect, expression))
                .toList();
        return formatQueries(queries).stream()
                .map(sql -> sql.substring(SELECT.length()))
                .toList();
    }

    /** Formats a table reference as it appears after FROM. */
    public String formatTableReference(JsonNode table) {
        ObjectNode query = emptySelect.deepCopy();
        query.set("from_table", table);
        return formatQuery(query).substring("SELECT 1 FROM ".length());
    }

    public static JsonNode parseJson(String text) {
        return AstReader.readTree(text, true);
    }

    private String serializeSql(String sql) {
        return session.queryRepeatedly("SELECT json_serialize_sql(?::VARCHAR)::VARCHAR", row -> row.getString(1), sql)
                .getFirst();
    }

    private List<String> formatQueries(List<JsonNode> queries) {
        return queries.isEmpty()
                ? List.of()
                : new SqlPrinter(session, emptySelect)
                        .printQueries(queries).stream()
                                .map(constantLists::restoreLists)
                                .toList();
    }
}
