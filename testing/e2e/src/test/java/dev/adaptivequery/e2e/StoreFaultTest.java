package dev.adaptivequery.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.e2e.harness.AppliedQuery;
import dev.adaptivequery.e2e.harness.Bucket;
import dev.adaptivequery.e2e.harness.ClusterExtension;
import dev.adaptivequery.e2e.harness.RequestPatterns;
import dev.adaptivequery.e2e.harness.StoreProxy.Fault;
import dev.adaptivequery.e2e.harness.StoreProxy.FaultRule;
import dev.adaptivequery.storage.Location;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreFaultTest {
    private static final Duration OUTAGE = Duration.ofSeconds(Integer.getInteger("e2e.outage.seconds", 60));

    @RegisterExtension
    final ClusterExtension extension = new ClusterExtension();

    @BeforeEach
    void installChart() {
        extension.getInstallation().configureChart();
    }

    @ParameterizedTest
    @ValueSource(strings = {"THROTTLE", "RESET"})
    void everyFifthRequestFails(Fault fault) {
        FaultRule rule = extension.getProxy().injectFault(fault, "", number -> number % 5 == 0);

        extension.applyQuery().awaitCorrectResult();

        assertThat(rule.getHitCount()).isGreaterThan(10);
    }

    @Test
    @Tag("waits")
    void aRequestOfTheOperatorStalls() {
        FaultRule stalled = extension.getProxy().holdFirst("^PUT /shuffle/.*/log/3");

        extension.applyQuery().awaitCorrectResult();

        assertThat(stalled.getHitCount()).isOne();
    }

    @Test
    void aPendingQueryNamesTheUnresponsiveEndpoint() {
        FaultRule unresponsive = extension.getProxy().holdAll("");
        AppliedQuery query = extension.applyQuery();

        assertThat(query.awaitStatus(status -> status.phase() == Phase.Pending).message())
                .contains(extension.getProxy().getAddress());
        unresponsive.close();
        query.awaitCorrectResult();
    }

    @Test
    @Tag("waits")
    void theStoreIsUnavailableForAMinute() throws InterruptedException {
        FaultRule join = extension.getProxy().holdAll(RequestPatterns.JOIN_UPLOAD);
        AppliedQuery query = extension.applyQuery();
        join.awaitHits(1);
        List<String> scans = extension.getProxy().listRequests(RequestPatterns.SCAN_UPLOAD);

        try (FaultRule outage = extension.getProxy().injectFault(Fault.RESET, "", _ -> true)) {
            join.dropRequests();
            Thread.sleep(OUTAGE.toMillis());
            assertThat(outage.getHitCount())
                    .as("requests, which should back off")
                    .isBetween(2, 500);
        }

        query.awaitCorrectResult();
        assertThat(extension.getProxy().listRequests(RequestPatterns.SCAN_UPLOAD))
                .isEqualTo(scans);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCommittedShuffleObjectThatIsMissingOrCorruptIsNamed(boolean missing) {
        FaultRule index = extension.getProxy().holdAll("^PUT /shuffle/.*/work/s3-e\\d+\\.index");
        AppliedQuery query = extension.applyQuery("executors: {reuse: false}");
        index.awaitHits(1);
        Bucket shuffle = extension.getInstallation().getShuffleBucket();
        Location object = shuffle.listKeys(query.getShufflePrefix()).stream()
                .filter(key -> key.matches("work/s3-.*\\.data"))
                .map(key -> shuffle.getLocation(query.getShufflePrefix() + key))
                .findFirst()
                .orElseThrow();

        if (missing) {
            shuffle.store().delete(List.of(object));
        } else {
            byte[] content = shuffle.store().readBytes(object);
            content[content.length / 2] ^= 1;
            shuffle.store().put(object, content);
        }
        index.close();

        assertThat(query.awaitFailure("ShuffleDataLost")).contains(object.getFileName());
    }
}
