package dev.adaptivequery.e2e.storage;

import static dev.adaptivequery.storage.ObjectStoreContract.assertFails;
import static dev.adaptivequery.storage.ObjectStoreContract.generateRandomBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.e2e.storage.FaultyProxy.Fault;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StorageException.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@EnabledIfEnvironmentVariable(named = TestBucket.ENDPOINT_VARIABLE, matches = ".+")
class S3FaultsIT {
    private static final byte[] CONTENT = generateRandomBytes(3_000_000);

    @AutoClose
    private final TestBucket bucket;

    @AutoClose
    private final FaultyProxy proxy;

    @AutoClose
    private final ObjectStore store;

    private final Location file;

    S3FaultsIT() throws Exception {
        bucket = new TestBucket();
        proxy = new FaultyProxy(TestBucket.ENDPOINT);
        store = bucket.openStore(proxy.getEndpoint(), Duration.ofSeconds(2));
        file = bucket.getRoot().resolve("file");
    }

    @ParameterizedTest
    @EnumSource(names = {"RESET_RESPONSE", "STALL_RESPONSE"})
    void aReadResumesAtItsOffset(Fault fault) throws IOException {
        bucket.getStore().put(file, CONTENT);
        proxy.injectFault(fault, 1_000_000);

        try (InputStream range = store.read(file, 10, 2_000_000, null)) {
            assertThat(Arrays.mismatch(range.readAllBytes(), Arrays.copyOfRange(CONTENT, 10, 2_000_010)))
                    .isEqualTo(-1);
        }
        assertThat(proxy.getInjectedCount()).isOne();
    }

    @Test
    void aResumedReadNeverMixesTwoVersions() throws IOException {
        bucket.getStore().put(file, CONTENT);
        proxy.injectFault(Fault.STALL_RESPONSE, 1_000_000);

        try (InputStream content = store.read(file, null)) {
            bucket.getStore().put(file, new byte[CONTENT.length]);
            assertFails(Kind.CHANGED, content::readAllBytes);
        }
    }

    @ParameterizedTest
    @CsvSource({"RESET_REQUEST,3000000", "CORRUPT_REQUEST,3000000", "RESET_REQUEST,11000000", "CORRUPT_REQUEST,11000000"
    })
    void aFailedUploadIsRetried(Fault fault, int size) {
        byte[] content = generateRandomBytes(size);
        proxy.injectFault(fault, 1_500_000);

        store.put(file, content);

        assertThat(Arrays.mismatch(bucket.getStore().readBytes(file), content)).isEqualTo(-1);
        assertThat(proxy.getInjectedCount()).isOne();
    }

    @Test
    void aCreateWhoseResponseIsLostStillReportsSuccess() {
        proxy.injectFault(Fault.RESET_RESPONSE, 0);

        assertThat(store.putIfAbsent(file, new byte[] {1})).isTrue();
        assertThat(proxy.getInjectedCount()).isOne();
        assertThat(store.putIfAbsent(file, new byte[] {1})).isFalse();
    }

    @Test
    void anInterruptedListingIsRetried() {
        for (int number = 0; number < 100; number++) {
            bucket.getStore().put(file.resolve("part-" + number), new byte[0]);
        }
        proxy.injectFault(Fault.RESET_RESPONSE, 10_000);

        assertThat(store.list(file)).hasSize(100);
        assertThat(proxy.getInjectedCount()).isOne();
    }

    @Test
    @Tag("waits")
    void survivesAOneMinuteOutage() {
        proxy.setDown(true);
        CompletableFuture.delayedExecutor(1, TimeUnit.MINUTES).execute(() -> proxy.setDown(false));

        store.put(file, new byte[] {1});

        assertThat(bucket.getStore().readBytes(file)).containsExactly(1);
        assertThat(proxy.getInjectedCount()).as("attempts, which back off").isBetween(10, 60);
    }
}
