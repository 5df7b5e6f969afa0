package dev.adaptivequery.operator.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.adaptivequery.storage.StoreConfig;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.util.Base64;
import org.junit.jupiter.api.Test;

class StoreSecretsTest {
    @Test
    void stripsLineTerminatorsFromCredentials() {
        assertThat(StoreSecrets.parseCredentials(createSecret("id\n", "key\r\n")))
                .isEqualTo(new StoreConfig.Credentials("id", "key", null));
    }

    @Test
    void anEmptyKeyIsNamed() {
        assertThatThrownBy(() -> StoreSecrets.parseCredentials(createSecret("id", "")))
                .hasMessage("Secret s3 has no AWS_SECRET_ACCESS_KEY.");
    }

    @Test
    void rejectsAnInvalidHeaderValueWithoutPrintingIt() {
        assertThatThrownBy(() -> StoreSecrets.parseCredentials(createSecret("first\nsecond", "key")))
                .hasMessageContaining("AWS_ACCESS_KEY_ID")
                .hasMessageNotContaining("first");
    }

    private static Secret createSecret(String accessKey, String secretKey) {
        return new SecretBuilder()
                .withNewMetadata()
                .withName("s3")
                .endMetadata()
                .addToData("AWS_ACCESS_KEY_ID", Base64.getEncoder().encodeToString(accessKey.getBytes(UTF_8)))
                .addToData("AWS_SECRET_ACCESS_KEY", Base64.getEncoder().encodeToString(secretKey.getBytes(UTF_8)))
                .build();
    }
}
