package dev.adaptivequery.storage.s3;

import static dev.adaptivequery.storage.ObjectStoreContract.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StorageException.Kind;
import dev.adaptivequery.storage.StoreConfig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests responses that MinIO cannot produce on demand. The tests against MinIO are in the e2e module. */
class S3ResponsesTest {
    private static final Location FILE = Location.s3("default", "s3://bucket/file");
    private static final StoreConfig.Credentials CREDENTIALS =
            new StoreConfig.Credentials("ACCESS123\n", "SECRET456\n", "TOKEN789");
    private static final StubResponse CONTENT = new StubResponse(200, "text/plain", "content");

    private final AtomicInteger requestCount = new AtomicInteger();
    private final CountDownLatch firstRequest = new CountDownLatch(1);
    private HttpServer server;
    private ObjectStore store;

    private record StubResponse(int status, String type, String body) {
        static StubResponse error(int status, String code) {
            return new StubResponse(
                    status,
                    "application/xml",
                    "<Error><Code>" + code + "</Code><Message>ACCESS123 TOKEN789</Message></Error>");
        }
    }

    /** The last response is repeated for all further requests. */
    private void startServer(HttpServer unbound, StubResponse... responses) throws IOException {
        server = unbound;
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext(
                "/",
                exchange -> sendResponse(
                        exchange, responses[Math.min(requestCount.getAndIncrement(), responses.length - 1)]));
        server.start();
    }

    private void sendResponse(HttpExchange exchange, StubResponse response) throws IOException {
        try (exchange) {
            exchange.getRequestBody().readAllBytes();
            byte[] body = response.body().getBytes(UTF_8);
            exchange.getResponseHeaders().add("Content-Type", response.type());
            exchange.sendResponseHeaders(response.status(), body.length);
            exchange.getResponseBody().write(body);
        }
        firstRequest.countDown();
    }

    private ObjectStore openStore(String scheme, String authority, Duration retryTimeout) {
        String endpoint = scheme + "://127.0.0.1:" + server.getAddress().getPort();
        store = S3Store.open(
                new StoreConfig(endpoint, null, authority, CREDENTIALS),
                new S3Limits(Duration.ofSeconds(20), retryTimeout, 1 << 20));
        return store;
    }

    private ObjectStore openStoreWithResponses(StubResponse... responses) throws IOException {
        startServer(HttpServer.create(), responses);
        return openStore("http", null, Duration.ofMinutes(1));
    }

    @AfterEach
    void stopServer() {
        store.close();
        server.stop(0);
    }

    @ParameterizedTest
    @CsvSource({
        "503,SlowDown",
        "500,InternalError",
        "429,TooManyRequests",
        "400,RequestTimeout",
        "400,BadRequest",
        "409,ConditionalRequestConflict"
    })
    void retriesTransientErrors(int status, String code) throws IOException {
        openStoreWithResponses(
                StubResponse.error(status, code), new StubResponse(502, "text/html", "<h1>Bad Gateway"), CONTENT);

        assertThat(store.readBytes(FILE)).asString(UTF_8).isEqualTo("content");
    }

    @ParameterizedTest
    @CsvSource({
        "403,InvalidAccessKeyId,DENIED,1",
        "400,ExpiredToken,DENIED,1",
        "404,NoSuchKey,MISSING_OBJECT,1",
        "404,NoSuchBucket,MISSING_BUCKET,1",
        "301,PermanentRedirect,INVALID,1",
        "400,AuthorizationHeaderMalformed,INVALID,3"
    })
    void failsFastOnPermanentErrorsAndRedactsCredentials(int status, String code, Kind kind, int attempts)
            throws IOException {
        openStoreWithResponses(StubResponse.error(status, code));

        assertFails(kind, () -> store.readBytes(FILE))
                .satisfies(failure -> assertThat(Throwables.getStackTraceAsString(failure) + CREDENTIALS)
                        .contains("bucket")
                        .doesNotContain("ACCESS123", "SECRET456", "TOKEN789"));
        assertThat(requestCount).hasValue(attempts);
    }

    @Test
    void aWebServersNotFoundIsNotAMissingObject() throws IOException {
        openStoreWithResponses(new StubResponse(404, "text/html", "<h1>Not Found"));

        assertFails(Kind.INVALID, () -> store.readIfPresent(FILE)).withMessageContaining("not an S3 response");
    }

    @Test
    void rejectsStoreThatIgnoresCreateOnlyWritesAndVerifiesAnEndpointOnce() throws IOException {
        openStoreWithResponses(CONTENT, CONTENT, CONTENT, StubResponse.error(412, "PreconditionFailed"), CONTENT);

        assertFails(Kind.INVALID, () -> store.putIfAbsent(FILE, new byte[1])).withMessageContaining("If-None-Match");
        assertThat(store.putIfAbsent(FILE, new byte[1])).isTrue();
        store.close();
        assertThat(openStore("http", null, Duration.ZERO).putIfAbsent(FILE, new byte[1]))
                .isTrue();
        assertThat(requestCount).hasValue(5);
    }

    @Test
    void aFailedKeyFailsABatchDelete() throws IOException {
        openStoreWithResponses(
                new StubResponse(
                        200,
                        "application/xml",
                        "<DeleteResult><Error><Key>file</Key><Code>AccessDenied</Code><Message>No</Message></Error></DeleteResult>"));

        assertFails(Kind.DENIED, () -> store.delete(List.of(FILE.withKey("other"), FILE)))
                .withMessageContaining(FILE.toString());
    }

    @Test
    void rejectsKeysThatResolveToAnotherObject() throws IOException {
        openStoreWithResponses(CONTENT);

        assertFails(Kind.INVALID, () -> store.readBytes(FILE.withKey("a//b")));
        assertFails(Kind.INVALID, () -> store.readBytes(FILE.withKey("a/../b")));
        assertThat(requestCount).hasValue(0);
    }

    @Test
    void failsAfterTheRetryTimeout() throws IOException {
        startServer(HttpServer.create(), StubResponse.error(503, "SlowDown"));

        assertFails(
                        Kind.UNAVAILABLE,
                        () -> openStore("http", null, Duration.ofMillis(100)).readBytes(FILE))
                .withMessageContaining("SlowDown");
    }

    @Test
    void closingEndsTheRetries() throws Exception {
        openStoreWithResponses(StubResponse.error(503, "SlowDown"));
        CompletableFuture<byte[]> read = CompletableFuture.supplyAsync(() -> store.readBytes(FILE));
        firstRequest.await();

        store.close();

        assertThat(read.handle((_, failure) -> failure.getCause()).join()).isInstanceOf(CancellationException.class);
    }

    @Test
    void trustsAPrivateCaOnlyIfConfigured() throws IOException {
        HeldCertificate authority =
                new HeldCertificate.Builder().certificateAuthority(0).build();
        HeldCertificate certificate = new HeldCertificate.Builder()
                .addSubjectAlternativeName("127.0.0.1")
                .signedBy(authority)
                .build();
        HttpsServer secure = HttpsServer.create();
        secure.setHttpsConfigurator(new HttpsConfigurator(new HandshakeCertificates.Builder()
                .heldCertificate(certificate)
                .build()
                .sslContext()));
        startServer(secure, CONTENT);
        Duration retryTimeout = Duration.ofMinutes(1);

        assertFails(Kind.INVALID, () -> openStore("https", "not PEM", retryTimeout))
                .withMessageContaining("PEM");
        assertFails(Kind.DENIED, () -> openStore("https", null, retryTimeout).readBytes(FILE))
                .withMessageContaining("not trusted");
        assertThat(openStore("https", authority.certificatePem(), retryTimeout).readBytes(FILE))
                .asString(UTF_8)
                .isEqualTo("content");
    }
}
