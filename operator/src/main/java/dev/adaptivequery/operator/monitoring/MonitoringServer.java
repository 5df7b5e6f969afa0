package dev.adaptivequery.operator.monitoring;

import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import com.sun.net.httpserver.HttpServer;
import io.prometheus.metrics.exporter.httpserver.MetricsHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/** Serves {@code /metrics} and {@code /healthz}. */
public final class MonitoringServer {
    private static final int NO_BODY = -1;

    private MonitoringServer() {}

    public static void start(int port, OperatorMetrics metrics, BooleanSupplier healthy) throws IOException {
        // By default, the JDK's server has no timeout for an incomplete request.
        System.setProperty("sun.net.httpserver.maxReqTime", "10");
        HttpServer server = HttpServer.create(new InetSocketAddress(port), 0);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/metrics", new MetricsHandler(metrics.getRegistry()));
        server.createContext("/healthz", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(healthy.getAsBoolean() ? HTTP_OK : HTTP_UNAVAILABLE, NO_BODY);
            }
        });
        server.start();
    }
}
