package dev.adaptivequery.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.storage.StorageException.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalFileStoreTest extends ObjectStoreContract {
    @TempDir
    Path directory;

    @Override
    protected ObjectStore getStore() {
        return new LocalFileStore();
    }

    @Override
    protected Location getRoot() {
        return Location.local(directory);
    }

    @Test
    void followsLinksWhenListingButNotWhenDeleting() throws IOException {
        Path linkTarget = Files.writeString(scratch.resolve("file"), "kept");
        Files.createSymbolicLink(
                Files.createDirectory(directory.resolve("table")).resolve("link"), scratch);

        assertThat(getStore().list(getRoot().asDirectory()))
                .extracting(object -> object.location().getFileName())
                .containsExactly("file");
        getStore().deletePrefix(getRoot().resolve("table"));

        assertThat(directory).isEmptyDirectory();
        assertThat(linkTarget).hasContent("kept");
    }

    @Test
    void deletesEmptyDirectoriesOnlyUpToTheTopDirectory() {
        Location file = getRoot().resolve("top/a/b/file");
        getStore().put(file, new byte[0]);
        getStore()
                .deleteEmptyDirectories(getRoot().resolve("top/a/b"), getRoot().resolve("top"));
        assertThat(getStore().stat(file)).isPresent();

        getStore().delete(List.of(file));
        getStore()
                .deleteEmptyDirectories(
                        getRoot().resolve("top/a/b/gone"), getRoot().resolve("top"));

        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void rejectsAFileAsParentDirectory() {
        getStore().put(getRoot().resolve("file"), new byte[0]);

        assertFails(Kind.INVALID, () -> getStore().put(getRoot().resolve("file/below"), new byte[0]))
                .withMessageContaining("is a file");
    }

    @Test
    void s3RegistryRejectsLocalPaths() {
        try (StoreRegistry stores =
                StoreRegistry.s3(Map.of("default", new StoreConfig("http://127.0.0.1:1", null, null, null)))) {
            assertFails(Kind.INVALID, () -> stores.get(getRoot())).withMessageContaining("[default]");
            assertFails(
                            Kind.INVALID,
                            () -> stores.get("default").readBytes(new Location("default", null, directory + "/file")))
                    .withMessageContaining("local path");
        }
    }
}
