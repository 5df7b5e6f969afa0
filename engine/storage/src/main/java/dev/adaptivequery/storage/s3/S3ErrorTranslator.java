package dev.adaptivequery.storage.s3;

import com.google.common.base.Throwables;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.storage.StorageException.Kind;
import dev.adaptivequery.storage.StoreConfig;
import io.minio.errors.ErrorResponseException;
import io.minio.errors.InvalidResponseException;
import io.minio.errors.ServerException;
import io.minio.messages.ErrorResponse;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/**
 * Translates failed requests to {@link StorageException}s. The SDK's exceptions contain request headers, so they are
 * not attached as causes.
 */
final class S3ErrorTranslator {
    private static final Set<String> TRANSIENT_ERROR_CODES = Set.of(
            "BadDigest",
            "ConditionalRequestConflict",
            "IncompleteBody",
            "InternalError",
            "OperationAborted",
            "RequestTimeout",
            "ServiceUnavailable",
            "SlowDown",
            "Throttling",
            "XAmzContentChecksumMismatch");
    private static final Set<String> CREDENTIAL_ERROR_CODES =
            Set.of("AccessDenied", "ExpiredToken", "InvalidToken", "InvalidTokenId", "TokenRefreshRequired");
    private static final Pattern STATUS_PATTERN = Pattern.compile("Response code: (\\d+)");

    private final StoreConfig config;

    S3ErrorTranslator(StoreConfig config) {
        this.config = config;
    }

    StorageException translate(Location location, Throwable failure) {
        if (failure instanceof ErrorResponseException response) {
            return translate(location, response.response().code(), response.errorResponse());
        }
        if (failure instanceof ServerException response) {
            return translate(location, response.statusCode(), "", "HTTP " + response.statusCode());
        }
        String message = redactCredentials(String.valueOf(failure.getMessage()));
        Matcher status = STATUS_PATTERN.matcher(message);
        if (failure instanceof InvalidResponseException && status.find()) {
            int code = Integer.parseInt(status.group(1));
            // A 404 from a proxy does not mean that the object is missing.
            return isTransientStatus(code) || code == 403
                    ? translate(location, code, "", "HTTP " + code)
                    : new StorageException(
                            Kind.INVALID,
                            config.endpoint() + " returned HTTP " + code + " for " + location
                                    + ", which is not an S3 response. Check the endpoint's scheme and port.");
        }
        if (failure instanceof IllegalArgumentException) {
            return new StorageException(Kind.INVALID, "Cannot use " + location + ": " + message);
        }
        if (Throwables.getCausalChain(failure).stream()
                .anyMatch(cause ->
                        cause instanceof CertificateException || cause instanceof SSLPeerUnverifiedException)) {
            return new StorageException(
                    Kind.DENIED,
                    "The certificate of " + config.endpoint() + " is not trusted. Check the store's CA: " + message);
        }
        if (message.contains("Unsupported or unrecognized SSL message")) {
            return new StorageException(
                    Kind.INVALID, config.endpoint() + " does not support TLS. Check the endpoint's scheme and port.");
        }
        return createUnavailableException(location, failure.getClass().getSimpleName() + ": " + message);
    }

    StorageException translate(Location location, int status, ErrorResponse error) {
        return translate(
                location,
                status,
                error.code(),
                error.code() + ": " + redactCredentials(String.valueOf(error.message())));
    }

    private StorageException translate(Location location, int status, @Nullable String errorCode, String detail) {
        String code = Objects.requireNonNullElse(errorCode, "");
        if (code.equals("NoSuchBucket")) {
            return new StorageException(
                    Kind.MISSING_BUCKET,
                    "The bucket " + location.bucket() + " does not exist at " + config.endpoint() + ".");
        }
        if (code.equals("NoSuchKey")) {
            return new StorageException(Kind.MISSING_OBJECT, location + " does not exist.");
        }
        if (status == 412 || status == 416) {
            return new StorageException(Kind.CHANGED, location + " has changed since it was listed.");
        }
        if (isTransientStatus(status) || TRANSIENT_ERROR_CODES.contains(code)) {
            return createUnavailableException(location, detail);
        }
        if (status == 401 || status == 403 || CREDENTIAL_ERROR_CODES.contains(code)) {
            return new StorageException(
                    Kind.DENIED,
                    "Access to " + location + " was denied by " + config.endpoint()
                            + (config.credentials() == null ? " without credentials (" : " (") + detail + ")");
        }
        return new StorageException(
                Kind.INVALID, config.endpoint() + " rejected a request for " + location + " (" + detail + ")");
    }

    private static boolean isTransientStatus(int status) {
        return status == 408 || status == 429 || status == 499 || (status >= 500 && status != 501);
    }

    private StorageException createUnavailableException(Location location, String detail) {
        return new StorageException(
                Kind.UNAVAILABLE, "Cannot reach " + location + " at " + config.endpoint() + " (" + detail + ")");
    }

    private String redactCredentials(String response) {
        StoreConfig.Credentials credentials = config.credentials();
        return credentials == null
                ? response
                : Stream.of(credentials.sessionToken(), credentials.secretKey(), credentials.accessKey())
                        .filter(Objects::nonNull)
                        .reduce(response, (text, secret) -> text.replace(secret, "[hidden]"));
    }
}
