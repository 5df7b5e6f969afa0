package dev.adaptivequery.executor.task;

import com.google.common.base.Suppliers;
import dev.adaptivequery.duckdb.Engine;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.duckdb.EngineFailures;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.types.Cancellation;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;

/** The DuckDB instance that an executor's tasks share. It starts on first use. */
final class TaskEngine implements AutoCloseable {
    /** DuckDB exceeds its memory limit, and the JVM in the same container needs memory too. */
    private static final long RESERVED_BYTES = 384L << 20;

    private static final long MAX_BUFFER_BYTES = 128L << 20;

    /**
     * Late materialization fails with an internal error on a scan that selects row groups by row number. The planner
     * has already ordered the joins and chosen their build sides, from input sizes that DuckDB does not know. Without
     * those sizes, DuckDB would also aggregate a whole table below a join that keeps only a few of its rows.
     */
    private static final String DISABLED_OPTIMIZERS =
            "late_materialization,join_order,build_side_probe_side,partial_aggregate_pushdown";

    private static final Map<String, String> ENGINE_OPTIONS = Map.of(
            "disabled_optimizers", DISABLED_OPTIMIZERS,
            "enable_external_file_cache", "false",
            "allowed_configs",
                    "['errors_as_json', 'max_expression_depth', 'disabled_optimizers', 'partitioned_write_flush_threshold', 'partitioned_write_max_open_files']");

    private final long memoryLimitBytes;
    private final Supplier<Engine> engine;
    /** One task computes at a time, with all threads and all memory, while the other downloads or uploads. */
    private final Semaphore computePermit = new Semaphore(1, true);

    private volatile boolean started;

    /**
     * @param readablePaths supplies the paths of the tables that are read in place
     * @param memoryBytes the memory of the whole executor
     */
    TaskEngine(
            Path scratchDirectory,
            Supplier<List<Path>> readablePaths,
            int threadCount,
            long memoryBytes,
            String timeZone) {
        long limitBytes = Math.max(memoryBytes * 2 / 5, memoryBytes * 3 / 4 - RESERVED_BYTES);
        memoryLimitBytes = limitBytes;
        engine = Suppliers.memoize(() -> startEngine(new Engine.Settings(
                scratchDirectory, readablePaths.get(), threadCount, limitBytes, timeZone, ENGINE_OPTIONS)));
    }

    String getVersion() {
        return engine.get().getVersion();
    }

    /** The size of the rows that a writer may buffer. It cannot spill them, and needs several times that to encode them. */
    long getWriterBufferBytes() {
        return Math.min(MAX_BUFFER_BYTES, memoryLimitBytes / 16);
    }

    /** Runs {@code work} in a new session, which {@code cancellation} interrupts. */
    <T> T runInSession(Cancellation cancellation, Function<Session, T> work) {
        try (Session session = engine.get().openSession();
                Cancellation.Registration _ = cancellation.onCancel(session::cancel)) {
            return work.apply(session);
        } catch (RuntimeException e) {
            cancellation.throwIfCancelled();
            throw e instanceof EngineException failure ? EngineFailures.toQueryFailure(failure) : e;
        }
    }

    /** Waits until no other task computes, and then runs {@code work}. */
    <T> T runExclusively(Supplier<T> work) {
        computePermit.acquireUninterruptibly();
        try {
            return work.get();
        } finally {
            computePermit.release();
        }
    }

    /** Runs {@code work} exclusively, because {@code disabledOptimizers} applies to all sessions. */
    <T> T runWithDisabledOptimizers(String disabledOptimizers, Supplier<T> work) {
        return runExclusively(() -> {
            setDisabledOptimizers(disabledOptimizers);
            try {
                return work.get();
            } finally {
                setDisabledOptimizers(DISABLED_OPTIMIZERS);
            }
        });
    }

    private void setDisabledOptimizers(String names) {
        try (Session session = engine.get().openSession()) {
            session.execute("SET disabled_optimizers = " + Sql.quoteLiteral(names));
        }
    }

    private Engine startEngine(Engine.Settings settings) {
        try {
            Files.createDirectories(settings.scratchDirectory());
            Engine newEngine = new Engine(settings);
            started = true;
            return newEngine;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (EngineException e) {
            throw String.valueOf(e.getMessage()).contains("Unknown TimeZone")
                    ? QueryFailure.ofSafe(
                            FailureReason.InvalidSpec,
                            "timeZone: " + settings.timeZone() + " is not a time zone that DuckDB knows.",
                            e)
                    : e;
        }
    }

    @Override
    public void close() {
        if (started) {
            engine.get().close();
        }
    }
}
