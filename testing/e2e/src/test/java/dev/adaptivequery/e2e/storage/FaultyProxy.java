package dev.adaptivequery.e2e.storage;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** A loopback TCP proxy that breaks a connection at a chosen byte. */
final class FaultyProxy implements AutoCloseable {
    enum Fault {
        RESET_REQUEST,
        RESET_RESPONSE,
        STALL_RESPONSE,
        CORRUPT_REQUEST
    }

    private record ScheduledFault(Fault fault, long afterBytes) {}

    private final URI upstream;
    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final AtomicReference<ScheduledFault> scheduledFault = new AtomicReference<>();
    private final AtomicInteger injectedCount = new AtomicInteger();
    private volatile boolean down;

    FaultyProxy(String upstream) throws IOException {
        this.upstream = URI.create(upstream);
        threads.execute(this::acceptConnections);
    }

    String getEndpoint() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    /** Injects the fault once, on the first connection that transfers {@code afterBytes} in the fault's direction. */
    void injectFault(Fault fault, long afterBytes) {
        scheduledFault.set(new ScheduledFault(fault, afterBytes));
    }

    /** While down, new connections are dropped. */
    void setDown(boolean value) {
        down = value;
    }

    int getInjectedCount() {
        return injectedCount.get();
    }

    private void acceptConnections() {
        try {
            while (true) {
                Socket client = listener.accept();
                if (down) {
                    injectedCount.incrementAndGet();
                    client.close();
                    continue;
                }
                Socket server = new Socket(upstream.getHost(), upstream.getPort());
                threads.execute(() -> forwardBytes(client, server, true));
                threads.execute(() -> forwardBytes(server, client, false));
            }
        } catch (IOException _) {
            // The test is over.
        }
    }

    private void forwardBytes(Socket from, Socket to, boolean request) {
        try (from;
                to) {
            byte[] buffer = new byte[8192];
            long total = 0;
            for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                total += count;
                ScheduledFault scheduled = scheduledFault.get();
                if (scheduled != null
                        && scheduled.fault().name().endsWith("REQUEST") == request
                        && total > scheduled.afterBytes()
                        && scheduledFault.compareAndSet(scheduled, null)) {
                    injectedCount.incrementAndGet();
                    switch (scheduled.fault()) {
                        case CORRUPT_REQUEST -> buffer[0] ^= 1;
                        case STALL_RESPONSE -> Thread.sleep(Long.MAX_VALUE);
                        case RESET_REQUEST, RESET_RESPONSE -> {
                            to.setSoLinger(true, 0);
                            return;
                        }
                    }
                }
                to.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException | InterruptedException _) {
            // One side closed its socket, and closing both propagates that.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}
