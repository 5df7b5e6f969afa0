package dev.adaptivequery.analyzer.statement;

import static java.util.stream.Collectors.joining;

import dev.adaptivequery.analyzer.ast.AstNodes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Spark's hints in the user's SQL.
 *
 * @param broadcastTables in lower case
 * @param rebalanceColumns the result columns to rebalance by, perhaps none; null without that hint
 * @param ignoredHintMessages why each other hint cannot apply
 */
public record QueryHints(
        Set<String> broadcastTables, @Nullable List<String> rebalanceColumns, List<String> ignoredHintMessages) {
    /** Also matches strings and other comments, so that a hint inside one is skipped. */
    private static final Pattern TOKEN = Pattern.compile(
            "'[^']*+'|\"[^\"]*+\"|(\\$\\w*+\\$).*?\\1|--[^\\n]*+|/\\*\\+(.*?)\\*/|/\\*.*?\\*/", Pattern.DOTALL);

    private static final Pattern HINT = Pattern.compile("(\\w+)\\s*(?:\\(([^)]*)\\))?");
    private static final Set<String> BROADCAST_HINT_NAMES = Set.of("broadcast", "broadcastjoin", "mapjoin");

    public static QueryHints of(UserStatement statement, List<String> tableNames) {
        Set<String> broadcast = new HashSet<>();
        List<String> rebalanceColumns = null;
        List<String> ignoredHintMessages = new ArrayList<>();
        String text = TOKEN.matcher(statement.getText())
                .results()
                .map(token -> token.group(2))
                .filter(Objects::nonNull)
                .collect(joining(" "));
        for (Matcher hint = HINT.matcher(text); hint.find(); ) {
            List<String> arguments = Stream.ofNullable(hint.group(2))
                    .flatMap(Pattern.compile(",")::splitAsStream)
                    .map(argument -> AstNodes.normalizeName(argument.strip().replaceAll("[`\"]", "")))
                    .filter(argument -> !argument.isEmpty())
                    .toList();
            if (BROADCAST_HINT_NAMES.contains(AstNodes.normalizeName(hint.group(1))) && !arguments.isEmpty()) {
                for (String argument : arguments) {
                    List<String> matchingTables = resolveTableNames(argument, statement, tableNames);
                    broadcast.addAll(matchingTables);
                    if (matchingTables.isEmpty()) {
                        ignoredHintMessages.add("BROADCAST(" + argument
                                + ") is ignored: the query reads no table of that name or alias.");
                    }
                }
            } else if (hint.group(1).equalsIgnoreCase("rebalance")) {
                rebalanceColumns = arguments.stream()
                        .filter(argument -> !argument.matches("\\d+"))
                        .toList();
            } else {
                ignoredHintMessages.add(
                        hint.group().strip() + " is ignored: the hints are BROADCAST(table) and REBALANCE.");
            }
        }
        return new QueryHints(broadcast, rebalanceColumns, ignoredHintMessages);
    }

    private static List<String> resolveTableNames(String name, UserStatement statement, List<String> tableNames) {
        return statement.getTableReferences().stream()
                .filter(table -> name.equalsIgnoreCase(AstNodes.getText(table, "alias"))
                        || name.equalsIgnoreCase(AstNodes.getText(table, "table_name")))
                .map(table -> AstNodes.normalizeName(AstNodes.getText(table, "table_name")))
                .filter(table -> tableNames.stream().anyMatch(table::equalsIgnoreCase))
                .toList();
    }
}
