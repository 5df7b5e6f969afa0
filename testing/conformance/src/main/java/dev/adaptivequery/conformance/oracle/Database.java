package dev.adaptivequery.conformance.oracle;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.adaptivequery.types.Column;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** An in-memory DuckDB in UTC. It shares no code with the executors, whose results it verifies. */
public final class Database implements AutoCloseable {
    private final Path spillDirectory;
    private final DuckDBConnection connection;

    public Database() {
        try {
            spillDirectory = Files.createTempDirectory("duckdb-spill");
            Properties settings = new Properties();
            settings.setProperty("autoinstall_known_extensions", "false");
            settings.setProperty("autoload_known_extensions", "false");
            settings.setProperty("memory_limit", "8GiB");
            settings.setProperty("temp_directory", spillDirectory.toString());
            connection = DriverManager.getConnection("jdbc:duckdb:", settings).unwrap(DuckDBConnection.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (SQLException e) {
            throw new Failure(e);
        }
        execute("SET TimeZone = 'UTC'");
    }

    /** DuckDB rejected a statement. */
    public static final class Failure extends RuntimeException {
        Failure(SQLException cause) {
            super(cause.getMessage(), cause);
        }
    }

    public void execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new Failure(e);
        }
    }

    /** Returns every row as text, with {@code NULL} for null values. */
    public List<List<String>> queryRows(String query) {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            int columnCount = result.getMetaData().getColumnCount();
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= columnCount; column++) {
                    String value = result.getString(column);
                    row.add(value == null ? "NULL" : value);
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new Failure(e);
        }
    }

    public String queryValue(String query) {
        return queryRows(query).getFirst().getFirst();
    }

    public long countRows(String relation) {
        return Long.parseLong(queryValue("SELECT count(*) FROM " + relation));
    }

    public List<Column> describe(String query) {
        return queryRows("DESCRIBE " + query).stream()
                .map(row -> new Column(row.getFirst(), row.get(1)))
                .toList();
    }

    public DuckDBAppender createAppender(String table) throws SQLException {
        return connection.createAppender(DuckDBConnection.DEFAULT_SCHEMA, table);
    }

    @Override
    public void close() {
        try {
            connection.close();
            if (Files.exists(spillDirectory)) {
                MoreFiles.deleteRecursively(spillDirectory, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (SQLException e) {
            throw new Failure(e);
        }
    }
}
