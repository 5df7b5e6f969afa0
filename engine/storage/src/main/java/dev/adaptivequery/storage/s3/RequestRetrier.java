package dev.adaptivequery.storage.s3;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.storage.StorageException.Kind;
import io.minio.errors.ErrorResponseException;
import io.minio.errors.InvalidResponseException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/**
 * Retries a request with exponential backoff and jitter until it succeeds, fails permanently, or reaches the retry
 * timeout.
 */
final class RequestRetrier {
    private static final long INITIAL_DELAY_MILLIS = 50;
    private static final long MAX_DELAY_MILLIS = 5_000;
    /** S3 and proxies occasionally respond to a valid request with HTTP 400. */
    private static final int MAX_BAD_REQUEST_ATTEMPTS = 3;
    /** Single failures are routine, so only one that persists is logged. */
    private static final int ATTEMPTS_BEFORE_WARNING = 5;

    private final S3ErrorTranslator errorTranslator;
    private final Duration retryTimeout;
    private final CountDownLatch closed = new CountDownLatch(1);

    interface Request<T> {
        T send() throws IOException;
    }

    RequestRetrier(S3ErrorTranslator errorTranslator, Duration retryTimeout) {
        this.errorTranslator = errorTranslator;
        this.retryTimeout = retryTimeout;
    }

    <T> T send(Location location, Request<T> request) {
        long deadline = 0;
        for (int attempt = 1; ; attempt++) {
            throwIfStopped(location);
            try {
                return request.send();
            } catch (CompletionException | IOException | IllegalArgumentException | StorageException e) {
                throwIfStopped(location);
                Throwable cause = e instanceof CompletionException && e.getCause() != null ? e.getCause() : e;
                StorageException failure = cause instanceof StorageException storageException
                        ? storageException
                        : errorTranslator.translate(location, cause);
                deadline = attempt == 1 ? System.nanoTime() + retryTimeout.toNanos() : deadline;
                boolean retryable = failure.getKind() == Kind.UNAVAILABLE
                        ? System.nanoTime() - deadline < 0
                        : failure.getKind() == Kind.INVALID
                                && isBadRequest(cause)
                                && attempt < MAX_BAD_REQUEST_ATTEMPTS;
                if (!retryable) {
                    throw failure;
                }
                if (attempt == ATTEMPTS_BEFORE_WARNING) {
                    LoggerFactory.getLogger(RequestRetrier.class)
                            .warn("{}. Retrying for up to {} s.", failure.getMessage(), retryTimeout.toSeconds());
                }
                backOff(attempt);
            }
        }
    }

    private static boolean isBadRequest(Throwable cause) {
        return cause instanceof ErrorResponseException answer
                ? answer.response().code() == 400
                : cause instanceof InvalidResponseException;
    }

    private void backOff(int attempt) {
        long maxDelayMillis = Math.min(MAX_DELAY_MILLIS, INITIAL_DELAY_MILLIS << Math.min(attempt - 1, Integer.SIZE));
        try {
            boolean _ = closed.await(
                    ThreadLocalRandom.current().nextLong(maxDelayMillis / 2, maxDelayMillis), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void throwIfStopped(Location location) {
        if (closed.getCount() == 0 || Thread.currentThread().isInterrupted()) {
            throw new CancellationException("Stopped while using " + location);
        }
    }

    /** Cancels the calls that are waiting to retry, and rejects new calls. */
    void close() {
        closed.countDown();
    }
}
