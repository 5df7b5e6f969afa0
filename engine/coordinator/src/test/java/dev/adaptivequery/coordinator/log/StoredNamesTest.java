package dev.adaptivequery.coordinator.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.connector.committer.CommitManifest;
import dev.adaptivequery.coordinator.executor.ExecutorSpec;
import dev.adaptivequery.coordinator.history.HistoryStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Fails when a change to a Java type changes the JSON that outlives a release. */
class StoredNamesTest {
    private static final Path EXPECTED_LISTING = Path.of("src/test/resources/stored-names.txt");
    private static final Path ACTUAL_LISTING = Path.of("target/stored-names.txt");

    @Test
    void storedJsonNamesMatchListing() throws IOException, ClassNotFoundException {
        JsonNameListing listing = new JsonNameListing();
        listing.addRoot("log", StoredEntry.class);
        listing.addRoot("history", Class.forName(HistoryStore.class.getName() + "$StoredHistory"));
        listing.addRoot("commitManifest", CommitManifest.class);
        listing.addRoot("podAnnotation", ExecutorSpec.class);
        Files.createDirectories(ACTUAL_LISTING.getParent());
        Files.write(ACTUAL_LISTING, listing.getLines());

        assertThat(ACTUAL_LISTING)
                .as(
                        "Keep a stored name with @JsonProperty or @JsonTypeName. For an intended format change, add its"
                                + " migration, then copy %s to %s",
                        ACTUAL_LISTING, EXPECTED_LISTING)
                .hasSameTextualContentAs(EXPECTED_LISTING);
    }
}
