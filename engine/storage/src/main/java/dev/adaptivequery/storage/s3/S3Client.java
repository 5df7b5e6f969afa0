package dev.adaptivequery.storage.s3;

import com.google.common.cache.CacheBuilder;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreConfig;
import io.minio.BaseS3Client;
import io.minio.Checksum;
import io.minio.GetObjectArgs;
import io.minio.Http;
import io.minio.ObjectArgs;
import io.minio.credentials.StaticProvider;
import io.minio.errors.MinioException;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Exposes the SDK's low-level requests, because its high-level uploads hash every byte with SHA-256. */
final class S3Client extends BaseS3Client {
    /** Far below the 15 minutes for which S3 accepts a signature. */
    private static final Duration SIGNATURE_TTL = Duration.ofMinutes(1);

    private static final int MAX_CACHED_SIGNATURES = 256;

    private final Map<ObjectVersion, Request> signedRequests = CacheBuilder.newBuilder()
            .maximumSize(MAX_CACHED_SIGNATURES)
            .expireAfterWrite(SIGNATURE_TTL)
            .<ObjectVersion, Request>build()
            .asMap();

    private record ObjectVersion(
            Location location, @Nullable String etag) {
        Http.Headers toHeaders() {
            return etag == null || etag.isEmpty() ? new Http.Headers() : new Http.Headers("If-Match", '"' + etag + '"');
        }
    }

    private S3Client(Http.BaseUrl url, @Nullable StaticProvider credentials, OkHttpClient http) {
        super(url, credentials, http, true);
    }

    static S3Client open(StoreConfig config, Duration socketTimeout) {
        Http.BaseUrl url = new Http.BaseUrl(config.endpoint().strip());
        OkHttpClient http = HttpClientFactory.createClient(url.isHttps(), config.caCertificates(), socketTimeout);
        if (config.region() != null && !config.region().isBlank()) {
            url.setRegion(config.region().strip());
        } else if (url.awsDomainSuffix() == null) {
            // Without a region the SDK sends one lookup per bucket, which only AWS's global endpoint needs.
            url.setRegion(Http.US_EAST_1);
        }
        StoreConfig.Credentials configuredCredentials = config.credentials();
        return new S3Client(
                url,
                configuredCredentials == null
                        ? null
                        : new StaticProvider(
                                configuredCredentials.accessKey(),
                                configuredCredentials.secretKey(),
                                configuredCredentials.sessionToken()),
                http);
    }

    CompletableFuture<Response> get(Location location, @Nullable String etag) {
        return executeGetAsync(toObjectArgs(location), new ObjectVersion(location, etag).toHeaders(), null);
    }

    /**
     * A scan requests many ranges of one object, and signing each request would cost as much as fetching it. The Range
     * header need not be signed, so one signature is reused. A failed request is repeated through the SDK, which parses
     * the error response.
     */
    Response getRange(Location location, @Nullable String etag, long start, long end) throws IOException {
        ObjectVersion version = new ObjectVersion(location, etag);
        String range = "bytes=" + start + "-" + (end - 1);
        Request signedRequest = signedRequests.computeIfAbsent(version, this::signRequest);
        Response response = httpClient
                .newCall(signedRequest.newBuilder().header("Range", range).build())
                .execute();
        if (response.isSuccessful()) {
            return response;
        }
        response.close();
        signedRequests.remove(version);
        Http.Headers headers = version.toHeaders();
        headers.put("Range", range);
        return executeGetAsync(toObjectArgs(location), headers, null).join();
    }

    private Request signRequest(ObjectVersion version) {
        try {
            return Http.S3Request.builder()
                    .userAgent(userAgent)
                    .method(Http.Method.GET)
                    .args(toObjectArgs(version.location))
                    .headers(version.toHeaders())
                    .build()
                    .toRequest(
                            baseUrl,
                            getRegion(getBucket(version.location), null).join(),
                            provider == null ? null : provider.fetch())
                    .httpRequest();
        } catch (MinioException e) {
            throw new CompletionException(e);
        }
    }

    CompletableFuture<Response> head(Location location) {
        return executeHeadAsync(toObjectArgs(location), null, null).thenApply(S3Client::closeResponse);
    }

    CompletableFuture<Response> delete(Location location) {
        return executeDeleteAsync(toObjectArgs(location), null, null);
    }

    CompletableFuture<Response> put(
            Location location, Http.Headers headers, Http.QueryParameters parameters, UploadBody payload) {
        boolean anonymous = provider == null;
        Http.Body body = new Http.Body(new byte[0], 0, Http.DEFAULT_MEDIA_TYPE, Checksum.UNSIGNED_PAYLOAD, null) {
            @Override
            public Http.RequestBody toRequestBody() throws MinioException {
                return new Http.RequestBody(payload);
            }

            // The SDK sends such a body unsigned, and does not require its MD5.
            @Override
            public boolean isHttpRequestBody() {
                return anonymous;
            }
        };
        return executePutAsync(toObjectArgs(location), headers, parameters, body)
                .thenApply(S3Client::closeResponse);
    }

    private static Response closeResponse(Response response) {
        response.close();
        return response;
    }

    private static ObjectArgs toObjectArgs(Location location) {
        return withLocation(GetObjectArgs.builder(), location).build();
    }

    static <B extends ObjectArgs.Builder<B, A>, A extends ObjectArgs> B withLocation(B builder, Location location) {
        if (location.key().contains("//")) {
            // The SDK would drop one of the slashes, and so address a different object.
            throw new IllegalArgumentException("a key with two slashes in a row is not supported");
        }
        return builder.bucket(getBucket(location)).object(location.key());
    }

    static String getBucket(Location location) {
        if (location.bucket() == null) {
            throw new IllegalArgumentException("it is a local path, and this store is an S3 service");
        }
        return location.bucket();
    }

    @Override
    public void close() {
        httpClient.dispatcher().cancelAll();
        httpClient.connectionPool().evictAll();
    }
}
