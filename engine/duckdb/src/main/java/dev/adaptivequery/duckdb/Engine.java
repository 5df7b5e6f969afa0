package dev.adaptivequery.duckdb;

import dev.adaptivequery.types.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;

/** An in-memory DuckDB that can access only its scratch directory and its readable paths. */
public final class Engine implements AutoCloseable {
    private final DuckDBConnection rootConnection;
    private final String version;

    /**
     * @param readablePaths local files and directories of tables that are read without being copied
     * @param options additional DuckDB settings, by name
     */
    public record Settings(
            Path scratchDirectory,
            List<Path> readablePaths,
            int threadCount,
            long memoryBytes,
            String timeZone,
            Map<String, String> options) {}

    public Engine(Settings settings) {
        Properties properties = new Properties();
        properties.putAll(Map.of(
                "autoinstall_known_extensions",
                "false",
                "autoload_known_extensions",
                "false",
                "allow_community_extensions",
                "false",
                "allow_persistent_secrets",
                "false",
                "max_expression_depth",
                Integer.toString(SqlLimits.MAX_GENERATED_DEPTH),
                "pivot_limit",
                Integer.toString(SqlLimits.MAX_PIVOT_COLUMNS + 1),
                "threads",
                Integer.toString(settings.threadCount()),
                "memory_limit",
                settings.memoryBytes() + "B",
                "temp_directory",
                settings.scratchDirectory().resolve("spill").toString()));
        properties.putAll(settings.options());
        try {
            rootConnection =
                    DriverManager.getConnection("jdbc:duckdb:", properties).unwrap(DuckDBConnection.class);
        } catch (SQLException e) {
            throw new EngineException(e);
        }
        List<Path> directories = Stream.concat(
                        Stream.of(settings.scratchDirectory()),
                        settings.readablePaths().stream().filter(Files::isDirectory))
                .toList();
        List<Path> files =
                settings.readablePaths().stream().filter(Files::isRegularFile).toList();
        try (Session session = openSession()) {
            session.execute("SET GLOBAL TimeZone = " + Sql.quoteLiteral(settings.timeZone()));
            session.execute("SET GLOBAL Calendar = 'gregorian'");
            session.execute("SET allowed_directories = " + Sql.quoteLiteralList(directories));
            session.execute("SET allowed_paths = " + Sql.quoteLiteralList(files));
            session.execute("SET enable_external_access = false");
            session.execute("SET lock_configuration = true");
            version = session.query("SELECT version()", row -> row.getString(1)).get(0);
        } catch (EngineException e) {
            close();
            throw e;
        }
    }

    public String getVersion() {
        return version;
    }

    /** Opens a connection for use by one thread. */
    public Session openSession() {
        try {
            return new Session(rootConnection.duplicate());
        } catch (SQLException e) {
            throw new EngineException(e);
        }
    }

    @Override
    public void close() {
        try {
            rootConnection.close();
        } catch (SQLException e) {
            throw new EngineException(e);
        }
    }
}
