package dev.adaptivequery.executor.worker;

import dev.adaptivequery.protocol.RedactedException;
import java.io.IOException;
import org.slf4j.LoggerFactory;

/** The entry point of the executor image. */
public final class ExecutorMain {
    private ExecutorMain() {}

    public static void main(String[] arguments) {
        int exitCode = 1;
        Thread.setDefaultUncaughtExceptionHandler((_, thrown) ->
                LoggerFactory.getLogger(ExecutorMain.class).error("Uncaught exception", RedactedException.of(thrown)));
        try {
            new Thread(ExecutorMain::loadEngine, "load-engine").start();
            // The JDK's TLS and sockets are loaded for S3 anyway; Netty's own would first be unpacked from its jar.
            System.setProperty("io.grpc.netty.shaded.io.netty.handler.ssl.noOpenSsl", "true");
            System.setProperty("io.grpc.netty.shaded.io.netty.transport.noNative", "true");
            ExecutorEnvironment environment = ExecutorEnvironment.of(System.getenv());
            exitCode = new RemoteWorker(
                            environment,
                            (query, stores) -> Worker.createTaskHandler(
                                    query,
                                    stores,
                                    environment.scratchDirectory(),
                                    environment.threadCount(),
                                    environment.memoryBytes()))
                    .run();
        } catch (IOException | InterruptedException | RuntimeException e) {
            LoggerFactory.getLogger(ExecutorMain.class).error("The executor cannot run", e);
        } finally {
            // Idle HTTP threads and a busy DuckDB would each keep the pod alive.
            System.exit(exitCode);
        }
    }

    /** Loads DuckDB's native library while the main thread connects. If that fails, the first task reports it. */
    private static void loadEngine() {
        try {
            Class.forName("org.duckdb.DuckDBNative");
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
