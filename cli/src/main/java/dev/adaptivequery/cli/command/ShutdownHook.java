package dev.adaptivequery.cli.command;

/** Until it is closed, runs an action when Ctrl-C or SIGTERM terminates the process. */
final class ShutdownHook implements AutoCloseable {
    private final Thread hook;

    ShutdownHook(Runnable action) {
        hook = new Thread(action, "aq-interrupt");
        Runtime.getRuntime().addShutdownHook(hook);
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException _) {
            // Shutdown has begun, and the process exits when the action returns.
        }
    }
}
