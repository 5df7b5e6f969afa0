package dev.adaptivequery.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.adaptivequery.storage.StoreConfig;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AwsEnvironmentTest {
    private final AwsEnvironment environment = new AwsEnvironment(Map.of(
            "AWS_REGION", "eu-west-1",
            "AWS_ENDPOINT_URL", "",
            "AWS_ACCESS_KEY_ID", "key",
            "AWS_SECRET_ACCESS_KEY", "secret",
            "COLD_STORE_AWS_ENDPOINT_URL", "http://localhost:9000",
            "HALF_AWS_ACCESS_KEY_ID", "key"));

    @Test
    void readsTheStandardVariables() {
        assertThat(environment.getStoreConfig("default"))
                .isEqualTo(new StoreConfig(
                        "https://s3.eu-west-1.amazonaws.com",
                        "eu-west-1",
                        null,
                        new StoreConfig.Credentials("key", "secret", null)));
    }

    @Test
    void namedStoreDoesNotInheritTheDefaultVariables() {
        assertThat(environment.getStoreConfig("cold-store"))
                .isEqualTo(new StoreConfig("http://localhost:9000", null, null, null));
        assertThatThrownBy(() -> environment.getStoreConfig("archive"))
                .hasMessageContaining("ARCHIVE_AWS_ACCESS_KEY_ID");
        assertThatThrownBy(() -> environment.getStoreConfig("half")).hasMessageContaining("HALF_AWS_SECRET_ACCESS_KEY");
    }
}
