package dev.adaptivequery.analyzer.statement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A word, quoted text or single other character of SQL. Tokens locate the constructs whose extent DuckDB's syntax tree
 * does not give.
 *
 * @param start the offset of the first character
 * @param depth the number of enclosing brackets; a bracket does not enclose itself
 */
record SqlToken(String text, int start, int depth) {
    private static final Pattern TOKEN = Pattern.compile(
            "[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'[^']*+'|\"[^\"]*+\"|(\\$(?:[\\p{L}_][\\p{L}\\w]*+)?\\$).*?\\1"
                    + "|--[^\\r\\n]*+|/\\*|[\\w$[^\\p{ASCII}\\h]]++|[^\\s\\h]",
            Pattern.DOTALL);
    private static final Pattern COMMENT_DELIMITER = Pattern.compile("/\\*|\\*/");

    /** Returns the tokens of {@code sql} without its comments. */
    static List<SqlToken> tokenize(String sql) {
        List<SqlToken> tokens = new ArrayList<>();
        Matcher matcher = TOKEN.matcher(sql);
        int depth = 0;
        for (int offset = 0; matcher.find(offset); ) {
            String text = matcher.group();
            offset = matcher.end();
            if (text.equals("/*")) {
                offset = findCommentEnd(sql, offset);
            } else if (!text.startsWith("--")) {
                depth -= ")]}".contains(text) ? 1 : 0;
                tokens.add(new SqlToken(text, matcher.start(), depth));
                depth += "([{".contains(text) ? 1 : 0;
            }
        }
        return tokens;
    }

    int getEnd() {
        return start + text.length();
    }

    boolean isAnyOf(String... keywords) {
        return Arrays.stream(keywords).anyMatch(text::equalsIgnoreCase);
    }

    /** Block comments nest. */
    private static int findCommentEnd(String sql, int offset) {
        Matcher delimiter = COMMENT_DELIMITER.matcher(sql).region(offset, sql.length());
        int openCount = 1;
        while (openCount > 0 && delimiter.find()) {
            openCount += delimiter.group().equals("/*") ? 1 : -1;
        }
        return openCount > 0 ? sql.length() : delimiter.end();
    }
}
