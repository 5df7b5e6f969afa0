package dev.adaptivequery.storage.s3;

import java.time.Duration;

/**
 * The timeouts and the part size of an S3 store.
 *
 * @param socketTimeout the maximum time that a connect, read or write may block
 * @param retryTimeout how long a call is retried after its first failure
 * @param partBytes larger objects are written and copied in parts of this size
 */
public record S3Limits(Duration socketTimeout, Duration retryTimeout, long partBytes) {
    public static final S3Limits DEFAULT = new S3Limits(Duration.ofSeconds(20), Duration.ofSeconds(100), 512L << 20);
}
