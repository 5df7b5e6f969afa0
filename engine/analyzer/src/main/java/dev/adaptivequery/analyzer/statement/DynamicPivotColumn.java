package dev.adaptivequery.analyzer.statement;

import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.SqlParser;
import dev.adaptivequery.analyzer.statement.EditedSql.Edit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/**
 * An entry of a PIVOT's ON clause whose values come from the data: {@code expression} or {@code expression IN
 * (subquery)}. DuckDB gives no syntax tree for such a PIVOT, so the entries are found in the tokens.
 *
 * @param start the offset of the entry in the user's text
 * @param subqueryStart the offset of the subquery's opening parenthesis; {@code end} if there is no subquery
 */
record DynamicPivotColumn(int start, int expressionEnd, int subqueryStart, int end) {
    private static final Pattern KEYWORD = Pattern.compile("(?i)pivot");

    /**
     * Returns the entries in an order in which each depends only on earlier ones. The last ON of a PIVOT without an ON
     * clause can belong to a join, so the caller must check the entries against the syntax tree.
     */
    static List<DynamicPivotColumn> findCandidates(String sql, SqlParser parser) {
        if (!KEYWORD.matcher(sql).find()) {
            return List.of();
        }
        List<SqlToken> tokens = SqlToken.tokenize(sql);
        List<DynamicPivotColumn> columns = new ArrayList<>();
        for (int index = 0; index < tokens.size(); index++) {
            if (tokens.get(index).isAnyOf("pivot", "pivot_wider")) {
                splitOnClause(getClauseTokens(tokens, index)).stream()
                        .filter(entry -> !entry.isEmpty()
                                && isDynamic(
                                        sql.substring(
                                                entry.getFirst().start(),
                                                entry.getLast().getEnd()),
                                        parser))
                        .forEach(entry -> columns.add(of(sql, entry, parser)));
            }
        }
        return columns.stream()
                .distinct()
                .sorted(Comparator.comparingInt(DynamicPivotColumn::end))
                .toList();
    }

    boolean hasSubquery() {
        return subqueryStart < end;
    }

    /** The enum type that represents the values in the syntax tree while they are unknown. */
    String getEnumName() {
        return "__aq_pivot_" + start;
    }

    /** Gives the entry an IN clause. Without the coalesce, {@code (a, b)} would be two columns instead of one row. */
    List<Edit> createEdits(String valuesSql) {
        return List.of(Edit.insertAt(start, " coalesce("), new Edit(expressionEnd, end, ") IN " + valuesSql + " "));
    }

    private static DynamicPivotColumn of(String sql, List<SqlToken> entry, SqlParser parser) {
        int start = entry.getFirst().start();
        int end = entry.getLast().getEnd();
        int inIndex = entry.size() - 3;
        // After an operator, as in a || b IN (1, 2), IN is a predicate of the expression.
        boolean hasSubquery = inIndex > 0
                && entry.get(inIndex).isAnyOf("in")
                && !isDynamic(sql.substring(start, entry.get(inIndex).getEnd()) + " (1)", parser);
        return hasSubquery
                ? new DynamicPivotColumn(
                        start,
                        entry.get(inIndex - 1).getEnd(),
                        entry.get(inIndex + 1).start(),
                        end)
                : new DynamicPivotColumn(start, end, end, end);
    }

    /** DuckDB expands a PIVOT on such an entry to several statements, which it does not serialize. */
    private static boolean isDynamic(String entry, SqlParser parser) {
        return AstNodes.getText(parser.parseStatements("PIVOT t ON " + entry), "error_type")
                .equals("not implemented");
    }

    /** Returns the tokens that follow the PIVOT keyword in its query, without those inside brackets. */
    private static List<SqlToken> getClauseTokens(List<SqlToken> tokens, int keywordIndex) {
        int depth = tokens.get(keywordIndex).depth();
        return tokens.subList(keywordIndex + 1, tokens.size()).stream()
                .takeWhile(token -> token.depth() >= depth)
                .filter(token -> token.depth() == depth)
                .takeWhile(token -> !token.isAnyOf(
                        ";", "union", "except", "intersect", "group", "order", "limit", "offset", "fetch"))
                .toList();
    }

    private static List<List<SqlToken>> splitOnClause(List<SqlToken> tokens) {
        List<List<SqlToken>> entries = new ArrayList<>();
        boolean inClause = false;
        for (SqlToken token : tokens) {
            if (token.isAnyOf("on")) {
                entries.clear();
                entries.add(new ArrayList<>());
                inClause = true;
            } else if (token.isAnyOf("using")) {
                inClause = false;
            } else if (inClause && token.isAnyOf(",")) {
                entries.add(new ArrayList<>());
            } else if (inClause) {
                entries.getLast().add(token);
            }
        }
        return entries;
    }
}
