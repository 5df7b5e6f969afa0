package dev.adaptivequery.analyzer.export;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.FunctionCatalog;
import dev.adaptivequery.analyzer.ast.SqlParser;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.duckdb.Session;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Keeps DuckDB from folding calls of functions such as {@link FunctionCatalog#GENERATORS} into constants, which it would export in full. A
 * temporary macro of the function's name makes one argument volatile. The SQL is unchanged, so columns keep their names,
 * and DuckDB still folds the arguments, such as {@code now()}.
 */
record FoldingBarrier(Session session, SqlParser parser, String query) {
    /** A constant whose text is longer stays an expression. */
    private static final int MAX_CONSTANT_BYTES = 4_096;

    private static final String MARKER = "__aq_folding_barrier_";
    private static final Set<String> ROW_DEPENDENT_CLASSES =
            Set.of("SUBQUERY", "STAR", "WINDOW", "POSITIONAL_REFERENCE");

    /**
     * Puts a barrier in each call of the {@code functions}.
     *
     * @param argumentIndex the argument of a series that gets the barrier, or the last one if there are fewer. A string literal in
     *     it becomes a VARCHAR, so a call that needs an implicit cast of that literal fails to bind
     */
    void createMacros(Set<String> functions, int argumentIndex) {
        functions.forEach(function -> session.execute("CREATE TEMPORARY MACRO \"" + function + "\""
                + getArities(function).stream()
                        .map(arity -> buildOverload(function, arity, getBarrierIndex(function, arity, argumentIndex)))
                        .collect(joining(", "))));
    }

    void dropMacros(Set<String> functions) {
        functions.forEach(function -> session.execute("DROP MACRO temp.main.\"" + function + "\""));
    }

    /** Returns the functions whose barriers in {@code plan} prevent a large constant. */
    Set<String> findRequiredFunctions(JsonNode plan) {
        List<JsonNode> constants = new ArrayList<>();
        collectConstants(plan, constants);
        List<JsonNode> candidates = constants.stream()
                .filter(constant -> AstNodes.containsNode(
                        constant, node -> findFunction(node).isPresent()))
                .map(AstNodes::removeAlias)
                .distinct()
                .toList();
        Set<String> functions = new HashSet<>();
        for (JsonNode constant : selectLargeConstants(candidates)) {
            AstNodes.findAll(constant, _ -> true)
                    .forEach(node -> findFunction(node).ifPresent(functions::add));
        }
        return functions;
    }

    static JsonNode removeBarriers(JsonNode tree) {
        return AstNodes.rewrite(tree, node -> findFunction(node).map(_ -> removeBarriers(node.path("else_expr"))));
    }

    /** A text function takes a VARCHAR as its first argument, and the other functions take a length as their second. */
    private static int getBarrierIndex(String function, int arity, int argumentIndex) {
        if (FunctionCatalog.FORMATTERS.contains(function) || FunctionCatalog.REPLACERS.contains(function)) {
            return 0;
        }
        return Set.of("range", "generate_series").contains(function) ? Math.min(argumentIndex, arity - 1) : 1;
    }

    private List<Integer> getArities(String function) {
        return switch (function) {
            case "range", "generate_series" -> List.of(1, 2, 3);
            case "list_resize", "array_resize" -> List.of(2, 3);
            case "lpad", "rpad", "replace" -> List.of(3);
            case "regexp_replace" -> List.of(3, 4);
            case "format", "printf" -> findCallArities(function);
            default -> List.of(2);
        };
    }

    /** A call in the form {@code text.function()} has one more argument than its syntax tree. */
    private List<Integer> findCallArities(String function) {
        IntStream argumentCounts = parser.tryParseQuery(query).stream()
                .flatMap(tree ->
                        AstNodes.findAll(
                                tree, node -> AstNodes.getFunctionName(node).equals(function))
                                .stream())
                .mapToInt(call -> call.path("arguments").size());
        return IntStream.concat(IntStream.of(1), argumentCounts.flatMap(count -> IntStream.of(count, count + 1)))
                .filter(arity -> arity > 0)
                .distinct()
                .boxed()
                .toList();
    }

    private static String buildOverload(String function, int arity, int barrierIndex) {
        List<String> parameters =
                IntStream.range(0, arity).mapToObj(index -> "p" + index).toList();
        List<String> arguments = new ArrayList<>(parameters);
        arguments.set(
                barrierIndex,
                "CASE WHEN CAST(random() AS VARCHAR) = '" + MARKER + function + "' THEN NULL ELSE p" + barrierIndex
                        + " END");
        return "(" + String.join(", ", parameters) + ") AS system.main.\"" + function + "\"("
                + String.join(", ", arguments) + ")";
    }

    /** If {@code node} is a barrier, returns the function in whose argument it is. */
    private static Optional<String> findFunction(JsonNode node) {
        return AstNodes.getConstantText(
                        node.path("case_checks").path(0).path("when_expr").path("right"))
                .filter(text -> text.startsWith(MARKER))
                .map(text -> text.substring(MARKER.length()));
    }

    /** Adds the outermost expressions that are constant apart from barriers, and returns whether {@code tree} is constant. */
    private static boolean collectConstants(JsonNode tree, List<JsonNode> constants) {
        int firstIndex = constants.size();
        boolean constant = !dependsOnRows(tree);
        for (JsonNode child : findFunction(tree).isPresent() ? List.of(tree.path("else_expr")) : tree) {
            constant &= collectConstants(child, constants);
        }
        if (constant && tree.has("class")) {
            constants.subList(firstIndex, constants.size()).clear();
            if (findFunction(tree).isEmpty()) {
                constants.add(tree);
            }
        }
        return constant;
    }

    /** The exporter qualifies every column, so an unqualified name is a lambda's parameter. */
    private static boolean dependsOnRows(JsonNode node) {
        String function = AstNodes.getFunctionName(node);
        return node.path("column_names").size() > 1
                || ROW_DEPENDENT_CLASSES.contains(AstNodes.getText(node, "class"))
                || FunctionCatalog.AGGREGATES.contains(function)
                || FunctionCatalog.VOLATILE.contains(function)
                || function.equals("unnest");
    }

    /** The barriers make DuckDB evaluate the expressions as vectors, which takes far less memory than folding them. */
    private List<JsonNode> selectLargeConstants(List<JsonNode> constants) {
        if (constants.isEmpty()) {
            return constants;
        }
        String sizes = parser.formatExpressions(constants).stream()
                .map(sql -> "strlen(CAST(" + sql + " AS VARCHAR))")
                .collect(joining(", ", "[", "]"));
        try {
            List<Long> byteCounts = session.query("SELECT unnest(" + sizes + ")", row -> row.getLong(1));
            return IntStream.range(0, constants.size())
                    .filter(index -> byteCounts.get(index) > MAX_CONSTANT_BYTES)
                    .mapToObj(constants::get)
                    .toList();
        } catch (EngineException _) {
            // A task evaluates the expressions again, and reports the error if the query reaches it.
            return constants;
        }
    }
}
