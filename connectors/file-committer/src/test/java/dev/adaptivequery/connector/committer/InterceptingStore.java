package dev.adaptivequery.connector.committer;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;

/** A local store with a hook before and after every call. As in S3, a move is a copy followed by a delete. */
final class InterceptingStore {
    private InterceptingStore() {}

    /** @param hook receives the zero-based index of each step */
    static ObjectStore withHook(IntConsumer hook) {
        AtomicInteger stepCount = new AtomicInteger();
        Runnable nextStep = () -> hook.accept(stepCount.getAndIncrement());
        return createProxy((_, _) -> nextStep.run(), nextStep);
    }

    /** @param hook receives the method's name and the key of its first argument, or an empty key for a batch */
    static ObjectStore beforeRequest(BiConsumer<String, String> hook) {
        return createProxy(hook, () -> {});
    }

    private static ObjectStore createProxy(BiConsumer<String, String> beforeCall, Runnable afterCall) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.getName().equals("move")) {
                return InvocationHandler.invokeDefault(proxy, method, arguments);
            }
            beforeCall.accept(method.getName(), arguments[0] instanceof Location location ? location.key() : "");
            try {
                return method.invoke(TestQuery.STORE, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            } finally {
                afterCall.run();
            }
        };
        return (ObjectStore)
                Proxy.newProxyInstance(ObjectStore.class.getClassLoader(), new Class<?>[] {ObjectStore.class}, handler);
    }
}
