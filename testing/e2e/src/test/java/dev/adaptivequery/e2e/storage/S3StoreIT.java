package dev.adaptivequery.e2e.storage;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.ObjectStoreContract;
import dev.adaptivequery.storage.StorageException.Kind;
import dev.adaptivequery.storage.StoreConfig;
import dev.adaptivequery.storage.s3.S3Limits;
import dev.adaptivequery.storage.s3.S3Store;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

@EnabledIfEnvironmentVariable(named = TestBucket.ENDPOINT_VARIABLE, matches = ".+")
class S3StoreIT extends ObjectStoreContract {
    @AutoClose
    private final TestBucket bucket = new TestBucket();

    @Override
    protected ObjectStore getStore() {
        return bucket.getStore();
    }

    @Override
    protected Location getRoot() {
        return bucket.getRoot();
    }

    @Test
    void namesAMissingBucket() {
        Location missing = new Location("default", getRoot().bucket() + "-missing", "key");

        assertFails(Kind.MISSING_BUCKET, () -> getStore().list(missing).toList())
                .withMessageContaining(missing.bucket());
        assertFails(Kind.MISSING_BUCKET, () -> getStore().put(missing, new byte[1]));
    }

    @Test
    void namesWhatIsWrongWithTheCredentials() {
        StoreConfig.Credentials unknown = new StoreConfig.Credentials("nobody", "not-a-secret", null);
        Location file = getRoot().resolve("file");
        try (ObjectStore wrong =
                        S3Store.open(new StoreConfig(TestBucket.ENDPOINT, null, null, unknown), S3Limits.DEFAULT);
                ObjectStore anonymous =
                        S3Store.open(new StoreConfig(TestBucket.ENDPOINT, null, null, null), S3Limits.DEFAULT)) {
            assertFails(Kind.DENIED, () -> wrong.stat(file)).withMessageContaining("InvalidAccessKeyId");
            assertFails(Kind.DENIED, () -> wrong.put(file, generateRandomBytes(4_000_000)));
            assertFails(Kind.DENIED, () -> anonymous.put(file, new byte[1]))
                    .withMessageContaining("without credentials");
        }
    }
}
