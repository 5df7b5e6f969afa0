package dev.adaptivequery.analyzer.context;

import static java.util.Objects.requireNonNull;

import dev.adaptivequery.analyzer.ast.SqlParser;
import dev.adaptivequery.analyzer.expression.ExpressionTranslator;
import dev.adaptivequery.analyzer.scan.ScanRegistry;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.JoinType;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.SharedRead;
import dev.adaptivequery.types.Column;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The state that the importers of one query share. */
public final class ImportContext {
    private final Session session;
    private final SqlParser parser;
    private final ExpressionTranslator expressions;
    private final ScanRegistry scans;
    private final Path scratchDirectory;
    private final SortedMap<Integer, PlanNode> sharedSubplans = new TreeMap<>();
    private int joinCount;

    public ImportContext(
            Session session,
            SqlParser parser,
            Path scratchDirectory,
            Map<String, String> tablesByStubPath,
            Set<String> hintedTables) {
        this.session = session;
        this.parser = parser;
        this.scratchDirectory = scratchDirectory;
        this.expressions = new ExpressionTranslator(session, parser);
        this.scans = new ScanRegistry(session, parser, expressions, tablesByStubPath, hintedTables);
    }

    public Session getSession() {
        return session;
    }

    public SqlParser getParser() {
        return parser;
    }

    public ExpressionTranslator getExpressions() {
        return expressions;
    }

    public ScanRegistry getScans() {
        return scans;
    }

    public Path getScratchDirectory() {
        return scratchDirectory;
    }

    /** Returns a node that several parents can read, and that gives each of them the same rows. */
    public PlanNode shareSubplan(PlanNode node) {
        if (node.isReevaluable()) {
            return node;
        }
        sharedSubplans.put(sharedSubplans.size() + 1, node);
        return new SharedRead(sharedSubplans.size(), node.columns(), false);
    }

    /** Replaces each read of a shared subplan with the subplan. */
    public PlanNode inlineSharedSubplans(PlanNode root) {
        return root.transform(node -> node instanceof SharedRead read
                ? inlineSharedSubplans(requireNonNull(sharedSubplans.get(read.id())))
                : node);
    }

    public Join createJoin(
            JoinType type,
            PlanNode left,
            PlanNode right,
            List<Join.Key> keys,
            List<Expression> conditions,
            @Nullable Column mark) {
        return new Join(++joinCount, type, left, right, keys, conditions, mark, Join.Strategy.UNPLANNED);
    }

    public Plan createPlan(PlanNode root, List<Column> resultColumns) {
        return Plan.of(root, resultColumns).withSharedPlans(sharedSubplans).removeUnusedSharedPlans();
    }
}
