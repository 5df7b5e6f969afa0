package dev.adaptivequery.coordinator.eventloop;

import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Posts events to a query's event loop, passes their exceptions to one handler, and drops them once closed. */
public final class EventDispatcher {
    private final EventLoop loop;
    private final Consumer<Throwable> onError;
    private final @Nullable EventDispatcher parent;
    private volatile boolean closed;

    public EventDispatcher(EventLoop loop, Consumer<Throwable> onError) {
        this(loop, onError, null);
    }

    private EventDispatcher(EventLoop loop, Consumer<Throwable> onError, @Nullable EventDispatcher parent) {
        this.loop = loop;
        this.onError = onError;
        this.parent = parent;
    }

    /** Returns a dispatcher with the same error handler that can be closed without closing this one. */
    public EventDispatcher createChild() {
        return new EventDispatcher(loop, onError, this);
    }

    public void post(Runnable event) {
        loop.execute(wrapWithErrorHandler(event));
    }

    public void schedule(Duration delay, Runnable event) {
        loop.schedule(delay, wrapWithErrorHandler(event));
    }

    /** Runs {@code work} off the event loop, and then {@code onResult} or {@code onFailure} on it. */
    public <T> void executeAsync(Supplier<T> work, Consumer<T> onResult, Consumer<Throwable> onFailure) {
        loop.executeAsync(() -> {
            try {
                T result = work.get();
                post(() -> onResult.accept(result));
            } catch (RuntimeException | VirtualMachineError e) {
                post(() -> onFailure.accept(e));
            }
        });
    }

    public long getCurrentTimeMillis() {
        return loop.getCurrentTimeMillis();
    }

    public void close() {
        closed = true;
        if (parent == null) {
            loop.close();
        }
    }

    private boolean isOpen() {
        return !closed && (parent == null || parent.isOpen());
    }

    private Runnable wrapWithErrorHandler(Runnable event) {
        return () -> {
            try {
                if (isOpen()) {
                    event.run();
                }
            } catch (RuntimeException | VirtualMachineError | LinkageError | AssertionError e) {
                onError.accept(e);
            }
        };
    }
}
