package dev.adaptivequery.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.adaptivequery.storage.StorageException.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.assertj.core.api.ThrowableAssertAlternative;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract tests that every {@link ObjectStore} must pass. */
public abstract class ObjectStoreContract {
    @TempDir
    protected Path scratch;

    protected abstract ObjectStore getStore();

    /** Returns an empty directory for the current test. */
    protected abstract Location getRoot();

    public static ThrowableAssertAlternative<StorageException> assertFails(Kind kind, ThrowingCallable call) {
        return assertThatExceptionOfType(StorageException.class)
                .isThrownBy(call)
                .satisfies(failure ->
                        assertThat(failure.getKind()).as(failure.getMessage()).isEqualTo(kind));
    }

    public static byte[] generateRandomBytes(int count) {
        byte[] bytes = new byte[count];
        new Random(count).nextBytes(bytes);
        return bytes;
    }

    private Location putText(String key, String content) {
        Location location = getRoot().resolve(key);
        getStore().put(location, content.getBytes(UTF_8));
        return location;
    }

    private List<String> listKeys(String prefix) {
        return getStore()
                .list(getRoot().resolve(prefix))
                .map(object -> getRoot().relativize(object.location()))
                .toList();
    }

    private static String readText(InputStream content) throws IOException {
        try (content) {
            return new String(content.readAllBytes(), UTF_8);
        }
    }

    @Test
    void listsFilesAndSubdirectoriesOfOneLevel() {
        List.of("t/a b+c", "t/day=1 +%3A/x", "t/day=1 +%3A/y/z", "t2/other").forEach(key -> putText(key, "x"));

        assertThat(getStore().listChildren(getRoot().resolve("t"), 10))
                .containsExactlyInAnyOrder("a b+c", "day=1 +%3A/");
        assertThat(getStore().listChildren(getRoot().resolve("t/"), 1)).hasSize(1);
        assertThat(getStore().listChildren(getRoot().resolve("missing/"), 10)).isEmpty();
        assertThat(getStore().listChildren(getRoot().resolve("t2/other/"), 10)).isEmpty();
    }

    @Test
    void readsWholeObjectsAndRanges() throws IOException {
        Location digits = putText("digits", "0123456789");

        assertThat(readText(getStore().read(digits, null))).isEqualTo("0123456789");
        assertThat(readText(getStore().read(digits, 3, 4, null))).isEqualTo("3456");
        assertThat(readText(getStore().read(digits, 10, 0, null))).isEmpty();
        assertThat(getStore().readBytes(putText("empty", ""))).isEmpty();
    }

    @Test
    void failsOnARangePastTheEnd() {
        Location digits = putText("digits", "0123456789");

        assertFails(Kind.CHANGED, () -> readText(getStore().read(digits, 8, 5, null)));
        assertFails(Kind.CHANGED, () -> readText(getStore().read(digits, 20, 5, null)));
    }

    @Test
    void readsOnlyTheVersionThatWasListed() throws IOException {
        Location file = putText("file", "old");
        StoredObject listed =
                getStore().list(getRoot().asDirectory()).findFirst().orElseThrow();
        assertThat(getStore().stat(file)).contains(listed);
        assertThat(readText(getStore().read(file, 1, 2, listed.etag()))).isEqualTo("ld");

        putText("file", "new");

        assertFails(Kind.CHANGED, () -> readText(getStore().read(file, listed.etag())))
                .withMessageContaining(file.toString());
        assertFails(Kind.CHANGED, () -> readText(getStore().read(file, 1, 2, listed.etag())));
    }

    @Test
    void missingObjectsAndDirectoriesAreAbsent() {
        putText("directory/file", "x");

        for (String key : List.of("nothing", "directory", "directory/", "directory/file/below")) {
            assertThat(getStore().stat(getRoot().resolve(key))).as(key).isEmpty();
        }
        assertThat(listKeys("nothing/")).isEmpty();
        assertThat(getStore().readIfPresent(getRoot().resolve("nothing"))).isEmpty();
        assertFails(Kind.MISSING_OBJECT, () -> getStore().readBytes(getRoot().resolve("nothing")));
        assertFails(
                Kind.MISSING_OBJECT,
                () -> getStore().move(getRoot().resolve("nothing"), getRoot().resolve("to")));
    }

    @Test
    void listsByKeyPrefixInOrder() {
        List.of("orders2/a", "orders/b/c", "orders/a", "orders.csv", "other").forEach(key -> putText(key, key));

        assertThat(listKeys("orders/")).containsExactly("orders/a", "orders/b/c");
        assertThat(listKeys("orders")).containsExactly("orders.csv", "orders/a", "orders/b/c", "orders2/a");
    }

    @Test
    void listsAndDeletesMoreThanOnePage() {
        List<String> names = IntStream.range(10_000, 11_050)
                .mapToObj(number -> "many/a b+" + number)
                .toList();
        Transfers.runInParallel(names, name -> putText(name, ""));
        putText("many2/kept", "");
        assertThat(listKeys("many/")).isEqualTo(names);

        getStore().deletePrefix(getRoot().resolve("many"));

        assertThat(listKeys("")).containsExactly("many2/kept");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a b",
                " edge ",
                "a+b",
                "100%",
                "%2F%41",
                "[x]{y}(z)",
                "it's \"q\"",
                "<&>",
                "a=b?c#d*~;:@,",
                "données/日本語/😀",
                "back\\slash"
            })
    void preservesSpecialCharactersInKeys(String key) throws IOException {
        Location file = putText(key + "/" + key, key);
        Location moved = getRoot().resolve(key + "/moved " + key);
        assertThat(listKeys(key + "/")).containsExactly(key + "/" + key);

        getStore().move(file, moved);
        assertThat(getStore().stat(file)).isEmpty();
        assertThat(readText(getStore().read(moved, null))).isEqualTo(key);

        getStore().delete(List.of(moved, getRoot().resolve("never there")));
        assertThat(listKeys("")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100_000, 12_000_000})
    void concatenatesAndCopiesFiles(int size) throws IOException {
        byte[] content = generateRandomBytes(size);
        Path first = Files.write(scratch.resolve("first"), Arrays.copyOf(content, size / 3));
        Path empty = Files.createFile(scratch.resolve("empty"));
        Path rest = Files.write(scratch.resolve("rest"), Arrays.copyOfRange(content, size / 3, size));

        getStore().put(getRoot().resolve("joined"), List.of(first, empty, rest));
        getStore().put(getRoot().resolve("single"), rest);
        Files.delete(rest);
        getStore().copy(getRoot().resolve("joined"), getRoot().resolve("copy"));

        assertThat(Arrays.mismatch(getStore().readBytes(getRoot().resolve("copy")), content))
                .isEqualTo(-1);
        assertThat(getStore().readBytes(getRoot().resolve("single"))).hasSize(size - size / 3);
    }

    @Test
    void emptyFileListCreatesAnEmptyObject() {
        getStore().put(getRoot().resolve("none"), List.of());

        assertThat(getStore().readBytes(getRoot().resolve("none"))).isEmpty();
    }

    @Test
    void exactlyOneConcurrentPutIfAbsentSucceeds() {
        for (int round = 0; round < 10; round++) {
            Location key = getRoot().resolve("log/" + round);
            Queue<Boolean> results = new ConcurrentLinkedQueue<>();

            Transfers.runInParallel(
                    IntStream.range(0, 8).boxed().toList(),
                    _ -> results.add(getStore().putIfAbsent(key, new byte[] {7})));

            assertThat(results).hasSize(8).containsOnlyOnce(true);
            assertThat(getStore().putIfAbsent(key, new byte[] {8})).isFalse();
            assertThat(getStore().readBytes(key)).containsExactly(7);
        }
    }
}
