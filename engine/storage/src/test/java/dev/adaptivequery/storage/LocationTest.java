package dev.adaptivequery.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;

class LocationTest {
    private static Location parseUrl(String url) {
        return Location.s3("default", url);
    }

    @Test
    void parsesUrlsWithoutDecodingThem() {
        assertThat(parseUrl("s3a://bucket/a%20b/c+d")).isEqualTo(new Location("default", "bucket", "a%20b/c+d"));
        assertThat(parseUrl("s3://bucket").resolve("file")).hasToString("s3://bucket/file");
        assertThatIllegalArgumentException().isThrownBy(() -> parseUrl("s3:///key"));
        assertThatIllegalArgumentException().isThrownBy(() -> parseUrl("gs://bucket/key"));
    }

    @Test
    void directoryContainsItselfAndDescendantsButNotSiblings() {
        Location orders = parseUrl("s3://bucket/orders");

        assertThat(orders.contains(parseUrl("s3://bucket/orders/"))).isTrue();
        assertThat(orders.contains(parseUrl("s3://bucket/orders/a/b"))).isTrue();
        assertThat(orders.contains(parseUrl("s3://bucket/orders2/a"))).isFalse();
        assertThat(orders.contains(parseUrl("s3://other/orders/a"))).isFalse();
    }
}
