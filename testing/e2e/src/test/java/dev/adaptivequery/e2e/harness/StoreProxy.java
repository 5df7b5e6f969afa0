package dev.adaptivequery.e2e.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A proxy between the pods and MinIO. A test adds fault rules for selected requests, and so injects a fault at an exact
 * point of a query without depending on timing. Requests are matched in the form {@code PUT /bucket/key}.
 */
public final class StoreProxy implements AutoCloseable {
    private static final Pattern REQUEST = Pattern.compile("((?:GET|HEAD|PUT|POST|DELETE) /\\S*) HTTP/1\\.1\r\n");
    private static final String SLOW_DOWN =
            "<Error><Code>SlowDown</Code><Message>Please reduce your request rate.</Message></Error>";

    private final ServerSocket server;
    private final URI target;
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final List<FaultRule> rules = new CopyOnWriteArrayList<>();
    private final Queue<String> requests = new ConcurrentLinkedQueue<>();

    public enum Fault {
        /** The request is blocked until the rule is closed, and is then forwarded. */
        HOLD,
        RESET,
        THROTTLE
    }

    public final class FaultRule implements AutoCloseable {
        private final Fault fault;
        private final Pattern request;
        private final IntPredicate indexFilter;
        private final AtomicInteger matchCount = new AtomicInteger();
        private final AtomicInteger hitCount = new AtomicInteger();
        private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

        private FaultRule(Fault fault, String request, IntPredicate indexFilter) {
            this.fault = fault;
            this.request = Pattern.compile(request);
            this.indexFilter = indexFilter;
        }

        public int getHitCount() {
            return hitCount.get();
        }

        public void awaitHits(int count) {
            await("request " + request).until(() -> getHitCount() >= count);
        }

        @Override
        public void close() {
            rules.remove(this);
            closed.complete(true);
        }

        /** Removes the rule, and drops the requests that it has blocked. */
        public void dropRequests() {
            rules.remove(this);
            closed.complete(false);
        }

        private boolean matchRequest(String line) {
            return request.matcher(line).find()
                    && indexFilter.test(matchCount.getAndIncrement())
                    && hitCount.incrementAndGet() > 0;
        }
    }

    StoreProxy(ServerSocket server, String target) {
        this.server = server;
        this.target = URI.create(target);
        threads.execute(this::acceptConnections);
    }

    public String getAddress() {
        return server.getInetAddress().getHostAddress() + ":" + server.getLocalPort();
    }

    /** @param indexFilter selects among the matching requests by their zero-based index */
    public FaultRule injectFault(Fault fault, String request, IntPredicate indexFilter) {
        FaultRule rule = new FaultRule(fault, request, indexFilter);
        rules.add(rule);
        return rule;
    }

    public FaultRule holdFirst(String request) {
        return injectFault(Fault.HOLD, request, index -> index == 0);
    }

    public FaultRule holdAll(String request) {
        return injectFault(Fault.HOLD, request, _ -> true);
    }

    /** Returns the matching requests since the last reset. */
    public List<String> listRequests(String request) {
        return requests.stream().filter(Pattern.compile(request).asPredicate()).toList();
    }

    void reset() {
        rules.forEach(FaultRule::dropRequests);
        requests.clear();
    }

    @Override
    public void close() throws IOException {
        server.close();
        threads.shutdownNow();
    }

    private void acceptConnections() {
        try {
            while (true) {
                Socket client = server.accept();
                threads.execute(() -> serveConnection(client));
            }
        } catch (IOException _) {
            reset();
        }
    }

    private void serveConnection(Socket client) {
        try (client;
                Socket store = new Socket(target.getHost(), target.getPort())) {
            client.setTcpNoDelay(true);
            store.setTcpNoDelay(true);
            threads.execute(() -> forwardResponses(store, client));
            InputStream incoming = client.getInputStream();
            byte[] buffer = new byte[1 << 16];
            // A client waits for each response, so a request always starts at the beginning of a read.
            for (int length = incoming.read(buffer); length > 0; length = incoming.read(buffer)) {
                Matcher request = REQUEST.matcher(new String(buffer, 0, Math.min(length, 4096), ISO_8859_1));
                if (request.lookingAt() && !applyFaultRules(request.group(1), client)) {
                    return;
                }
                store.getOutputStream().write(buffer, 0, length);
            }
        } catch (IOException _) {
            // The tests kill the clients.
        }
    }

    private boolean applyFaultRules(String request, Socket client) throws IOException {
        requests.add(request);
        FaultRule rule = rules.stream()
                .filter(each -> each.matchRequest(request))
                .findFirst()
                .orElse(null);
        if (rule == null) {
            return true;
        }
        switch (rule.fault) {
            case HOLD -> {
                return rule.closed.join();
            }
            case RESET -> client.setSoLinger(true, 0);
            case THROTTLE -> {
                String response = "HTTP/1.1 503 Slow Down\r\nConnection: close\r\nContent-Type: application/xml\r\n"
                        + "Content-Length: " + SLOW_DOWN.length() + "\r\n\r\n" + SLOW_DOWN;
                client.getOutputStream().write(response.getBytes(ISO_8859_1));
                client.getInputStream().transferTo(OutputStream.nullOutputStream());
            }
        }
        return false;
    }

    private static void forwardResponses(Socket store, Socket client) {
        try (client) {
            store.getInputStream().transferTo(client.getOutputStream());
        } catch (IOException _) {
            // Either side may close its socket at any time.
        }
    }
}
