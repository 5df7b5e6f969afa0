package dev.adaptivequery.connector.spi;

import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.types.QueryFailure;
import java.util.Optional;
import java.util.function.Predicate;

/** The rows of a task's splits, ready on local disk. */
public interface SplitRelation {
    /**
     * A query that returns the requested columns, in the request's order and with the table's names and types, or one
     * constant column if none was requested. It omits deleted rows, but need not apply the request's filters.
     */
    String getRelationSql();

    /** The rows in the splits, before filters and deletes; an estimate if the files do not record it. */
    long getRowCount();

    /** The bytes that were downloaded, plus the requested bytes of files that are read in place. */
    long getFetchedBytes();

    /** Throws if a file that is read in place has changed. Call it after the relation has been read. */
    default void checkUnchanged() {}

    /**
     * Attributes the failure of a query over this relation to an input file, if one caused it.
     *
     * @param session must not have been cancelled
     */
    default Optional<QueryFailure> diagnoseFailure(Session session, EngineException failure) {
        return Optional.empty();
    }

    /**
     * Finds a file whose rows reproduce an error in the query's expressions.
     *
     * @param reproducesError tests a query like {@link #getRelationSql} that returns only the rows of some files
     */
    default Optional<Location> findFile(Predicate<String> reproducesError) {
        return Optional.empty();
    }
}
