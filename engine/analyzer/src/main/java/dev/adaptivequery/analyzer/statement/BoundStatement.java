package dev.adaptivequery.analyzer.statement;

import dev.adaptivequery.analyzer.ast.FunctionCatalog;
import dev.adaptivequery.types.QueryFailure;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/** A query to plan: the user's, or the one that finds the values of a PIVOT column. */
public final class BoundStatement {
    private final SourceText source;
    private final String sql;
    private final Set<String> generators;
    private final Supplier<String> standaloneSql;
    private final IntUnaryOperator toSourceOffset;

    BoundStatement(
            SourceText source,
            String sql,
            Set<String> generators,
            Supplier<String> standaloneSql,
            IntUnaryOperator toSourceOffset) {
        this.source = source;
        this.sql = sql;
        this.generators = generators;
        this.standaloneSql = standaloneSql;
        this.toSourceOffset = toSourceOffset;
    }

    /** The SQL for the planning session, whose variables hold the parameters. */
    public String getSql() {
        return sql;
    }

    /** The scalar {@link FunctionCatalog#GENERATORS} that the SQL may call. */
    public Set<String> getGenerators() {
        return generators;
    }

    /** The SQL with each parameter as a constant, for an executor that does not have the variables. */
    public String getStandaloneSql() {
        return standaloneSql.get();
    }

    /** @param bytePosition in {@link #getSql}; negative if it is unknown */
    public QueryFailure createError(String message, int bytePosition) {
        return source.createError(message, toSourceOffset.applyAsInt(bytePosition));
    }
}
