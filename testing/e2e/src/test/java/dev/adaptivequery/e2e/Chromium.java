package dev.adaptivequery.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** Headless Chromium, which resolves no host. */
final class Chromium {
    private Chromium() {}

    /** The page's elements once its script has run, without the scripts' own text. */
    static String renderPage(Path page) throws IOException {
        Path log = page.resolveSibling("chromium.log");
        Process process = new ProcessBuilder(
                        "chromium",
                        "--headless",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--host-resolver-rules=MAP * ~NOTFOUND",
                        "--user-data-dir=" + page.resolveSibling("chromium"),
                        "--enable-logging=stderr",
                        "--dump-dom",
                        page.toUri().toString())
                .redirectError(log.toFile())
                .start();
        String elements = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.onExit().join().exitValue()).isZero();
        assertThat(log).content().as("the page's console").doesNotContain(":CONSOLE");
        return elements.replaceAll("(?s)<script.*?</script>", "");
    }
}
