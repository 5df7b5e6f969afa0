package dev.adaptivequery.storage.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.MoreExecutors;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.Dispatcher;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import org.jspecify.annotations.Nullable;

/** Creates the OkHttp client that the MinIO SDK uses. */
final class HttpClientFactory {
    private static final int MAX_IDLE_CONNECTIONS = 64;
    /** Below the 20 seconds after which AWS closes an idle connection. */
    private static final long KEEP_ALIVE_SECONDS = 15;

    private HttpClientFactory() {}

    static OkHttpClient createClient(boolean secure, @Nullable String caCertificates, Duration socketTimeout) {
        // Requests run on the calling thread, which avoids a context switch, the limit of five requests per host, and
        // non-daemon threads.
        Dispatcher dispatcher = new Dispatcher(MoreExecutors.newDirectExecutorService());
        dispatcher.setMaxRequests(Integer.MAX_VALUE);
        dispatcher.setMaxRequestsPerHost(Integer.MAX_VALUE);
        OkHttpClient.Builder client = new OkHttpClient.Builder()
                .dispatcher(dispatcher)
                .connectionPool(new ConnectionPool(MAX_IDLE_CONNECTIONS, KEEP_ALIVE_SECONDS, TimeUnit.SECONDS))
                .socketFactory(new BufferedSocketFactory(socketTimeout))
                .protocols(List.of(Protocol.HTTP_1_1))
                .followRedirects(false)
                .connectTimeout(socketTimeout)
                // The sockets enforce the read timeout. OkHttp would schedule a watchdog for every 8 KiB.
                .readTimeout(Duration.ZERO)
                .writeTimeout(socketTimeout);
        if (!secure) {
            // Avoids loading TLS and the JDK's trust store.
            client.connectionSpecs(List.of(ConnectionSpec.CLEARTEXT));
        } else if (caCertificates != null && !caCertificates.isBlank()) {
            configureTrustStore(client, caCertificates);
        }
        return client.build();
    }

    private static void configureTrustStore(OkHttpClient.Builder client, String pem) {
        try {
            KeyStore trustStore = KeyStore.getInstance(KeyStore.getDefaultType());
            trustStore.load(null);
            for (Certificate certificate : CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))) {
                trustStore.setCertificateEntry("authority-" + trustStore.size(), certificate);
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(trustStore);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, factory.getTrustManagers(), null);
            client.sslSocketFactory(context.getSocketFactory(), (X509TrustManager) factory.getTrustManagers()[0]);
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalArgumentException("its CA is not a PEM certificate", e);
        }
    }
}
