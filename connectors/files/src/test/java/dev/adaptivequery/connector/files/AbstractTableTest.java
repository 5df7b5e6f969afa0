package dev.adaptivequery.connector.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Creates a {@link TableFixture} for each test. */
public abstract class AbstractTableTest {
    public TableFixture fixture;

    @BeforeEach
    void openFixture(@TempDir Path root) throws IOException {
        fixture = new TableFixture(root);
    }

    @AfterEach
    void closeFixture() {
        fixture.close();
    }

    public static void assertFails(Runnable action, FailureReason reason, String... fragments) {
        assertThatThrownBy(action::run)
                .hasMessageContainingAll(fragments)
                .isInstanceOfSatisfying(
                        QueryFailure.class,
                        failure -> assertThat(failure.getReason()).isEqualTo(reason));
    }
}
