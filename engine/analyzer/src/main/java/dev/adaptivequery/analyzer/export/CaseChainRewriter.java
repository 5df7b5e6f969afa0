package dev.adaptivequery.analyzer.export;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.analyzer.ast.AstNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Rewrites a chain of {@code ELSE CASE} as one CASE, because DuckDB's export time is cubic in the nesting depth. Each level
 * casts its result, so only chains whose results are literals of one kind are rewritten.
 */
final class CaseChainRewriter {
    private static final int MIN_CHAIN_LENGTH = 32;
    private static final Pattern NESTED_CASE = Pattern.compile("(?i)else[\\s(]++case");

    private CaseChainRewriter() {}

    static boolean mayHaveLongChain(String query) {
        return NESTED_CASE.matcher(query).results().count() >= MIN_CHAIN_LENGTH - 1;
    }

    static boolean isLongChain(JsonNode node) {
        List<JsonNode> chain = collectChain(node);
        if (chain.size() < MIN_CHAIN_LENGTH) {
            return false;
        }
        List<String> kinds = Stream.concat(
                        collectChecks(chain).stream().map(check -> check.path("then_expr")),
                        Stream.of(chain.getLast().path("else_expr")))
                .map(result -> AstNodes.getText(result.path("literal"), "kind"))
                .filter(kind -> !kind.startsWith("NULL"))
                .distinct()
                .toList();
        return kinds.equals(List.of("STRING")) || kinds.equals(List.of("INTEGER"));
    }

    static JsonNode flattenChains(JsonNode tree) {
        return AstNodes.rewrite(
                tree,
                node -> Optional.of(node).filter(CaseChainRewriter::isLongChain).map(CaseChainRewriter::flattenChain));
    }

    private static JsonNode flattenChain(JsonNode outermostCase) {
        List<JsonNode> chain = collectChain(outermostCase);
        ObjectNode flatCase = JsonNodeFactory.instance.objectNode().setAll((ObjectNode) outermostCase);
        ArrayNode checks = flatCase.putArray("case_checks");
        collectChecks(chain).forEach(check -> checks.add(flattenChains(check)));
        return flatCase.set("else_expr", chain.getLast().path("else_expr"));
    }

    private static List<JsonNode> collectChain(JsonNode outermostCase) {
        List<JsonNode> chain = new ArrayList<>();
        for (JsonNode node = outermostCase; isSearchedCase(node); node = node.path("else_expr")) {
            chain.add(node);
        }
        return chain;
    }

    /** A CASE with an operand has a third subtree. */
    private static boolean isSearchedCase(JsonNode node) {
        return AstNodes.isClass(node, "CASE")
                && AstNodes.toList(node).stream()
                                .filter(JsonNode::isContainerNode)
                                .count()
                        == 2;
    }

    private static List<JsonNode> collectChecks(List<JsonNode> chain) {
        return chain.stream()
                .flatMap(node -> AstNodes.toList(node.path("case_checks")).stream())
                .toList();
    }
}
