package dev.adaptivequery.coordinator.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.protocol.Instruction;
import dev.adaptivequery.protocol.ProtocolVersion;
import dev.adaptivequery.protocol.TaskOutcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Fails when the JSON of the messages between coordinator and executor changes within one protocol version. */
class WireNamesTest {
    private static final String FILE_NAME = "wire-names-v" + ProtocolVersion.CURRENT + ".txt";
    private static final Path EXPECTED_LISTING = Path.of("src/test/resources", FILE_NAME);
    private static final Path ACTUAL_LISTING = Path.of("target", FILE_NAME);

    record Messages(Instruction instruction, TaskOutcome outcome) {}

    @Test
    void wireJsonNamesMatchListingOfCurrentVersion() throws IOException {
        JsonNameListing listing = new JsonNameListing();
        listing.addRoot("wire", Messages.class);
        Files.createDirectories(ACTUAL_LISTING.getParent());
        Files.write(ACTUAL_LISTING, listing.getLines());

        assertThat(ACTUAL_LISTING)
                .as(
                        "Increment ProtocolVersion.CURRENT unless this version is unreleased or the change only adds a task metric. Then copy %s to %s",
                        ACTUAL_LISTING, EXPECTED_LISTING)
                .hasSameTextualContentAs(EXPECTED_LISTING);
    }
}
