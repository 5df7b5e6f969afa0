package dev.adaptivequery.analyzer.ast;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps the long IN lists of exported SQL as text, because their syntax trees would take most of the planning time. In
 * the tree, such a list has one element: a call of a placeholder function.
 */
public final class ConstantLists {
    /** A longer list also costs more to evaluate for each row group than its pruning is likely to save. */
    public static final int MAX_PARSED_SIZE = 1_000;

    /** Also matches quoted text, so that a list inside it is skipped. */
    private static final Pattern LIST_START = Pattern.compile("'[^']*+'|\"[^\"]*+\"|\\b(IN\\s*+\\()");

    private static final Pattern ELEMENT = Pattern.compile(
            "\\s*+(CAST\\(\\s*+(?:(?:-\\s*+)?\\d[\\d.]*+|NULL|(?:'[^'\\x00]*+')++)\\s++AS\\s[\\w\\s]++(?:\\([\\d,\\s]++\\))?\\s*+\\))\\s*+([,)])");

    /** It is random, so that no text of the query can be taken for a placeholder. */
    private final String placeholderPrefix =
            "__aq_list_" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + "_";

    private final List<String> lists = new ArrayList<>();

    ConstantLists() {}

    String replaceLists(String exportedSql) {
        if (exportedSql.length() < MAX_PARSED_SIZE * "CAST(0 AS T),".length()) {
            return exportedSql;
        }
        StringBuilder replaced = new StringBuilder();
        int copiedEnd = 0;
        Matcher element = ELEMENT.matcher(exportedSql);
        for (Matcher start = LIST_START.matcher(exportedSql); start.find(); ) {
            List<String> elements = new ArrayList<>();
            boolean closed = false;
            int offset = start.end();
            while (start.start(1) >= 0
                    && !closed
                    && element.region(offset, exportedSql.length()).lookingAt()) {
                elements.add(element.group(1));
                closed = element.group(2).equals(")");
                offset = element.end();
            }
            if (closed && elements.size() > MAX_PARSED_SIZE) {
                String list = String.join(", ", elements);
                if (!lists.contains(list)) {
                    lists.add(list);
                }
                replaced.append(exportedSql, copiedEnd, start.end())
                        .append(placeholderPrefix + lists.indexOf(list) + "())");
                copiedEnd = offset;
            }
        }
        return replaced.append(exportedSql, copiedEnd, exportedSql.length()).toString();
    }

    String restoreLists(String sql) {
        return lists.isEmpty()
                ? sql
                : Pattern.compile(placeholderPrefix + "(\\d+)\\(\\)")
                        .matcher(sql)
                        .replaceAll(match -> Matcher.quoteReplacement(lists.get(Integer.parseInt(match.group(1)))));
    }
}
