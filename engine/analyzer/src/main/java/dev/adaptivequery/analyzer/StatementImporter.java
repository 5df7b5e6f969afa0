package dev.adaptivequery.analyzer;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.NotDistributableException;
import dev.adaptivequery.analyzer.ast.SqlParser;
import dev.adaptivequery.analyzer.context.ImportContext;
import dev.adaptivequery.analyzer.export.ExportException;
import dev.adaptivequery.analyzer.export.PlanExporter;
import dev.adaptivequery.analyzer.relation.QueryImporter;
import dev.adaptivequery.analyzer.relation.Relation;
import dev.adaptivequery.analyzer.relation.SingleTaskImporter;
import dev.adaptivequery.analyzer.statement.BoundStatement;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.duckdb.SqlLimits;
import java.util.List;

/** Imports the user's statement from DuckDB's plan, or as one task if DuckDB cannot export a plan. */
final class StatementImporter {
    private final ImportContext context;
    private final BoundStatement statement;
    private final List<String> referencedTables;

    StatementImporter(ImportContext context, BoundStatement statement, List<String> referencedTables) {
        this.context = context;
        this.statement = statement;
        this.referencedTables = referencedTables;
    }

    Relation importStatement() {
        String sql = statement.getSql();
        try {
            return importExportedPlan(sql);
        } catch (ExportException e) {
            validateQuery(sql);
            return importAsSingleTask("a plan that DuckDB cannot export (" + e.getMessage() + ")");
        } catch (NotDistributableException e) {
            return importAsSingleTask(e.getReason());
        }
    }

    /** An error in the SQL that the importers generate propagates, because a fallback would hide the fault. */
    private Relation importExportedPlan(String sql) throws ExportException {
        PlanExporter exporter = new PlanExporter(context.getSession(), context.getParser());
        PlanExporter.ExportedPlan plan = exporter.exportPlan(sql, statement.getGenerators());
        try {
            return new QueryImporter(context).importQuery(plan.tree());
        } catch (EngineException e) {
            exporter.validateExport(plan);
            throw e;
        }
    }

    private Relation importAsSingleTask(String reason) {
        return new SingleTaskImporter(context, new QueryImporter(context))
                .importUnplannedQuery(statement.getStandaloneSql(), referencedTables, reason);
    }

    /** Throws the error, with its position, if the export failed because the user's SQL is invalid. */
    private void validateQuery(String sql) {
        String prefix = "EXPLAIN ";
        Session session = context.getSession();
        session.execute("SET errors_as_json = true");
        try {
            session.execute(prefix + sql);
        } catch (EngineException e) {
            String text = String.valueOf(e.getMessage());
            JsonNode error = SqlParser.parseJson(text.substring(text.indexOf('{')));
            String message = AstNodes.getText(error, "exception_message").replace('\n', ' ');
            throw SqlLimits.findViolation(message)
                    .orElseGet(() -> statement.createError(
                            message, error.path("position").asInt(-1) - prefix.length()));
        } finally {
            session.execute("SET errors_as_json = false");
        }
    }
}
