package dev.adaptivequery.storage;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The key of an object, or a key prefix. Keys are never URL-encoded.
 *
 * @param store the store's name in the {@link StoreRegistry}
 * @param bucket null for a local file, whose key is its absolute path
 */
public record Location(
        @JsonProperty("store") String store,
        @JsonProperty("bucket") @Nullable String bucket,
        @JsonProperty("key") String key) {
    /** The name of the local file store. The Helm chart does not allow this name for an S3 store. */
    public static final String LOCAL_STORE = "(local)";

    private static final String SCHEME = "s3://";

    public static Location local(Path path) {
        return new Location(LOCAL_STORE, null, path.toAbsolutePath().normalize().toString());
    }

    /** Whether the text is an {@code s3://} URL, or one with Hadoop's {@code s3a://} or {@code s3n://}. */
    public static boolean isS3Url(String url) {
        return url.matches("(?is)s3[an]?://.*");
    }

    /** @throws IllegalArgumentException unless the text has the form {@code s3://BUCKET/KEY} */
    public static Location s3(String store, String url) {
        String[] parts = url.replaceFirst("^\\w+://", "").split("/", 2);
        if (!isS3Url(url) || parts[0].isEmpty()) {
            throw new IllegalArgumentException(url + " does not have the form s3://BUCKET/KEY");
        }
        return new Location(store, parts[0], parts.length == 1 ? "" : parts[1]);
    }

    public Location withKey(String newKey) {
        return new Location(store, bucket, newKey);
    }

    /** Returns this location as a directory prefix: with a trailing slash, unless it is a bucket's root. */
    public Location asDirectory() {
        return key.isEmpty() || key.endsWith("/") ? this : withKey(key + "/");
    }

    /** Appends {@code relativeKey} to this directory without normalizing it: {@code ..} has no special meaning. */
    public Location resolve(String relativeKey) {
        return withKey(asDirectory().key + relativeKey);
    }

    /** Whether {@code other} is this directory or one of its descendants. */
    public boolean contains(Location other) {
        return other.withKey(key).equals(this) && other.asDirectory().key.startsWith(asDirectory().key);
    }

    /** Returns the key of {@code descendant} relative to this directory. */
    public String relativize(Location descendant) {
        return descendant.key.substring(asDirectory().key.length());
    }

    /** Returns the part of the key after the last slash. */
    public String getFileName() {
        return key.substring(key.lastIndexOf('/') + 1);
    }

    @Override
    public String toString() {
        return bucket == null ? key : SCHEME + bucket + "/" + key;
    }
}
