package dev.adaptivequery.storage;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * The connection settings of one S3 service.
 *
 * @param endpoint such as {@code https://s3.eu-west-1.amazonaws.com}
 * @param region null to use the region in an AWS endpoint's name or that of each bucket, and {@code us-east-1} for
 *     other services
 * @param caCertificates PEM certificates that replace the JDK's trust store
 * @param credentials null for anonymous access
 */
public record StoreConfig(
        @JsonProperty("endpoint") String endpoint,
        @JsonProperty("region") @Nullable String region,
        @JsonProperty("caCertificates") @Nullable String caCertificates,
        @JsonProperty("credentials") @Nullable Credentials credentials) {

    public record Credentials(
            @JsonProperty("accessKey") String accessKey,
            @JsonProperty("secretKey") String secretKey,
            @JsonProperty("sessionToken") @Nullable String sessionToken) {
        /**
         * A Secret created with {@code echo} ends in a newline, and one created from a template may contain an empty
         * token.
         */
        public Credentials {
            accessKey = accessKey.strip();
            secretKey = secretKey.strip();
            sessionToken = sessionToken == null || sessionToken.isBlank() ? null : sessionToken.strip();
        }

        @Override
        public String toString() {
            return "Credentials[hidden]";
        }
    }
}
