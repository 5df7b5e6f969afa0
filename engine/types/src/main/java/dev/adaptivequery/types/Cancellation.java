package dev.adaptivequery.types;

import java.util.ArrayList;
import java.util.List;

/** Cancels a running task. Threads are not interrupted, because tasks share open files. */
public final class Cancellation {
    private final List<Runnable> actions = new ArrayList<>();
    private volatile boolean cancelled;

    /** After {@code close} returns, the action is not running and will not run. */
    public interface Registration extends AutoCloseable {
        @Override
        void close();
    }

    public synchronized void cancel() {
        cancelled = true;
        List.copyOf(actions).forEach(Runnable::run);
        actions.clear();
    }

    public void throwIfCancelled() {
        if (cancelled) {
            throw QueryFailure.ofSafe(FailureReason.Cancelled, "The task was cancelled.");
        }
    }

    /** Registers {@code action} to run on cancellation, or throws if the task is already cancelled. */
    public synchronized Registration onCancel(Runnable action) {
        throwIfCancelled();
        actions.add(action);
        return () -> removeAction(action);
    }

    private synchronized void removeAction(Runnable action) {
        actions.remove(action);
    }
}
