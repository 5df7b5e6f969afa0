package dev.adaptivequery.duckdb;

import dev.adaptivequery.types.Column;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** A connection to an {@link Engine}. Only {@link #cancel} may be called from another thread. */
public final class Session implements AutoCloseable {
    private final Connection connection;

    /** Closing the connection closes them. */
    private final Map<String, PreparedStatement> preparedStatements = new HashMap<>();

    private volatile @Nullable Statement runningStatement;
    private volatile boolean cancelled;

    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    Session(Connection connection) {
        this.connection = connection;
    }

    public void execute(String sql, Object... parameters) {
        query(sql, row -> true, parameters);
    }

    public <T> List<T> query(String sql, RowReader<T> reader, Object... parameters) {
        // A prepared statement over files is bound and optimized a second time when it runs.
        try (Statement statement =
                parameters.length == 0 ? connection.createStatement() : connection.prepareStatement(sql)) {
            return runStatement(statement, sql, reader, parameters);
        } catch (SQLException e) {
            throw new EngineException(e);
        }
    }

    /** Like {@link #query} with one parameter, but prepares {@code sql} only once in this session. */
    public <T> List<T> queryRepeatedly(String sql, RowReader<T> reader, Object parameter) {
        try {
            PreparedStatement statement = preparedStatements.get(sql);
            if (statement == null || statement.isClosed()) {
                statement = connection.prepareStatement(sql);
                preparedStatements.put(sql, statement);
            }
            return runStatement(statement, sql, reader, parameter);
        } catch (SQLException e) {
            throw new EngineException(e);
        }
    }

    private <T> List<T> runStatement(Statement statement, String sql, RowReader<T> reader, Object... parameters)
            throws SQLException {
        try {
            for (int index = 0; index < parameters.length; index++) {
                ((PreparedStatement) statement).setObject(index + 1, parameters[index]);
            }
            runningStatement = statement;
            if (cancelled) {
                throw new CancellationException();
            }
            List<T> values = new ArrayList<>();
            if (parameters.length == 0 ? statement.execute(sql) : ((PreparedStatement) statement).execute()) {
                try (ResultSet rows = statement.getResultSet()) {
                    while (rows.next()) {
                        values.add(reader.read(rows));
                    }
                }
            }
            return values;
        } finally {
            runningStatement = null;
        }
    }

    /** The columns that a query would return. */
    public List<Column> describe(String query) {
        return query("DESCRIBE " + query, row -> new Column(row.getString(1), row.getString(2)));
    }

    /** Cancels the running statement and rejects later ones. */
    public void cancel() {
        cancelled = true;
        Statement statement = runningStatement;
        try {
            if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException alreadyClosed) {
            // The statement has already finished.
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new EngineException(e);
        }
    }
}
