package dev.adaptivequery.api.generated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.schema.FieldSchema;
import dev.adaptivequery.api.schema.ResourceSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GeneratedFilesTest {
    private static final String REFRESH_COMMAND = "mvn test -pl api -Drefresh";
    static final String NOTICE = "Generated from the api module by: " + REFRESH_COMMAND;

    private static CrdGenerator generator;

    @BeforeAll
    static void runGenerator(@TempDir Path directory) throws IOException {
        generator = new CrdGenerator(directory);
    }

    @ParameterizedTest
    @ValueSource(strings = {"crds", "helm/crds"})
    void crdIsCurrent(String directory) throws IOException {
        assertCurrent(
                directory + "/" + AdaptiveQuery.PLURAL + "." + AdaptiveQuery.GROUP + ".yaml", generator.renderCrd());
    }

    @Test
    void jsonSchemaIsCurrent() throws IOException {
        assertCurrent(
                "api/src/main/resources/dev/adaptivequery/api/schema/" + ResourceSchema.FILE_NAME,
                generator.renderJsonSchema());
    }

    @Test
    void referenceIsCurrent() throws IOException {
        assertCurrent("docs/reference.md", ReferenceWriter.renderMarkdown(generator.getRootSchema()));
    }

    @Test
    void everyFieldIsDescribed() {
        assertDescribed(generator.getRootSchema());
    }

    private static void assertDescribed(FieldSchema object) {
        object.getProperties().forEach((name, field) -> {
            assertThat(field.json().path("description").asText()).as(name).endsWith(".");
            if (!ReferenceWriter.KUBERNETES_FIELDS.contains(name)) {
                assertDescribed(field);
                assertDescribed(field.getItems());
            }
        });
    }

    private static void assertCurrent(String name, String expected) throws IOException {
        Path file = Path.of("..", name);
        if (Boolean.getBoolean("refresh")) {
            Files.createDirectories(file.getParent());
            Files.writeString(file, expected);
        }
        assertThat(file).as("%s is stale; run: %s", name, REFRESH_COMMAND).hasContent(expected);
    }
}
