package dev.adaptivequery.e2e.storage;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoreConfig;
import dev.adaptivequery.storage.s3.S3Limits;
import dev.adaptivequery.storage.s3.S3Store;
import io.minio.CreateBucketArgs;
import io.minio.MinioAsyncClient;
import io.minio.RemoveBucketArgs;
import java.time.Duration;
import java.util.UUID;

/** A bucket for one test, in the MinIO that the {@code AWS_*} variables name. */
final class TestBucket implements AutoCloseable {
    static final String ENDPOINT_VARIABLE = "AWS_ENDPOINT_URL";
    static final String ENDPOINT = System.getenv(ENDPOINT_VARIABLE);

    /** The smallest part that S3 allows. */
    private static final long PART_BYTES = 5 << 20;

    private final StoreConfig.Credentials credentials = new StoreConfig.Credentials(
            System.getenv("AWS_ACCESS_KEY_ID"), System.getenv("AWS_SECRET_ACCESS_KEY"), null);
    private final MinioAsyncClient admin = MinioAsyncClient.builder()
            .endpoint(ENDPOINT)
            .credentials(credentials.accessKey(), credentials.secretKey())
            .build();
    private final Location root = new Location("default", "test-" + UUID.randomUUID(), "");
    private final ObjectStore store = openStore(ENDPOINT, S3Limits.DEFAULT.socketTimeout());

    TestBucket() {
        admin.createBucket(CreateBucketArgs.builder().bucket(root.bucket()).build())
                .join();
    }

    Location getRoot() {
        return root;
    }

    ObjectStore getStore() {
        return store;
    }

    StoreConfig createConfig(String endpoint) {
        return new StoreConfig(endpoint, null, null, credentials);
    }

    ObjectStore openStore(String endpoint, Duration stallTimeout) {
        return S3Store.open(
                createConfig(endpoint), new S3Limits(stallTimeout, S3Limits.DEFAULT.retryTimeout(), PART_BYTES));
    }

    @Override
    public void close() {
        try (store;
                admin) {
            store.deletePrefix(root);
            admin.removeBucket(RemoveBucketArgs.builder().bucket(root.bucket()).build())
                    .join();
        }
    }
}
