package dev.adaptivequery.connector.files.listing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.connector.committer.TableFormatDetector;
import dev.adaptivequery.connector.files.AbstractTableTest;
import dev.adaptivequery.connector.files.TableFixture.Access;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.storage.LocalFileStore;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MarkerFilesTest extends AbstractTableTest {
    private static final Map<String, String> ASSUME_COMMITTED = Map.of("assume_committed", "true");
    private static final String CONTENT = "data";
    private static final String UUID = "0f1e2d3c-4b5a-4978-8695-a4b3c2d1e0f9";

    private final List<String> requests = new CopyOnWriteArrayList<>();

    private void writeFiles(String directory, String... names) {
        Stream.of(names).forEach(name -> fixture.writeFile(directory + name, CONTENT));
    }

    private void writeCommitMarker(String path, List<String> added, List<String> removed) {
        fixture.writeFile(path, "{\"added\":%s,\"removed\":%s}".formatted(toJsonArray(added), toJsonArray(removed)));
    }

    private static String toJsonArray(List<String> names) {
        return names.stream().map(name -> '"' + name + '"').collect(joining(",", "[", "]"));
    }

    private void writeRedshiftManifest(String path, long fileSize, String... keys) {
        String entries = Stream.of(keys)
                .map(key -> "{\"url\": \"s3://origin/%s\", \"meta\": {\"content_length\": %d, \"record_count\": 1}}"
                        .formatted(key, fileSize))
                .collect(joining(",\n"));
        fixture.writeFile(path, """
                {
                  "entries": [%s],
                  "schema": {"elements": [{"name": "id", "type": {"base": "integer"}}]},
                  "meta": {"record_count": 2},
                  "author": {"name": "Amazon Redshift", "version": "1.0.0"}
                }""".formatted(entries));
    }

    private List<String> listFiles(String path) {
        return listFiles(path, Map.of());
    }

    /** Returns the keys of the table's files relative to {@code t/}, and records the store's {@link #requests}. */
    private List<String> listFiles(String path, Map<String, String> options) {
        requests.clear();
        ObjectStore delegate = new LocalFileStore();
        ObjectStore store = (ObjectStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ObjectStore.class}, (_, method, arguments) -> {
                    requests.add(method.getName() + " " + arguments[0]);
                    return method.invoke(delegate, arguments);
                });
        Location root = fixture.defineTable("t", Map.of()).location();
        return new FileLister(fixture.defineTable(path, options), store)
                .listDataFiles().stream()
                        .map(file -> root.relativize(file.location()))
                        .toList();
    }

    private void assertRejected(String path, String... fragments) {
        assertFails(() -> listFiles(path), FailureReason.InvalidInput, fragments);
    }

    @Test
    void selectsTheFilesThatDatabricksCommitted() {
        for (String directory : List.of("t/p=1/", "t/p=2/")) {
            writeFiles(directory, "part-tid-1-overwritten", "part-other-writer-overwritten");
            writeFiles(directory, "part-0-tid-2-failed-job", "part-0-tid-3-a", "part-0-tid-3-failed-task");
            writeFiles(directory, "part-0-tid-4-cancelled", "part-0-tid-5-vacuumed-markers", "part-appended");
            Stream.of("_started_2", "_started_3", "_started_4", "_committed_4")
                    .forEach(name -> fixture.writeFile(directory + name, ""));
            writeCommitMarker(directory + "_committed_1", List.of("part-tid-1-overwritten"), List.of());
            writeCommitMarker(
                    directory + "_committed_3",
                    List.of("part-0-tid-3-a"),
                    List.of("part-tid-1-overwritten", "part-other-writer-overwritten"));
            writeCommitMarker(
                    directory + "_committed_vacuum6", List.of(), List.of("_committed_5", "_committed_vacuum6"));
        }
        List<String> expected = List.of("p=1/part-0-tid-3-a", "p=1/part-0-tid-5-vacuumed-markers", "p=1/part-appended");

        for (String path : List.of("t/p=1", "t/p=1/*", "t/p=1/part-*", "t/*=1/part-*")) {
            assertThat(listFiles(path)).as(path).isEqualTo(expected);
            assertThat(requests).noneMatch(request -> request.contains("p=2"));
        }
        assertThat(listFiles("t")).hasSize(6).containsAll(expected);
        assertThat(FileLister.listDirectory(
                        new LocalFileStore(), fixture.defineTable("t", Map.of()).location()))
                .hasSize(6);
        assertRejected("t/p=1/*failed*", "Databricks", "uncommitted");
        assertThat(fixture.readTable(fixture.defineTable("t/p=1/*failed*", Map.of(), new Column("id", "INTEGER"))))
                .containsExactly("id INTEGER");

        fixture.writeFile("t/p=2/_committed_7", "{\"added\":[\"part");
        assertRejected("t", "Databricks", "p=2/_committed_7");
    }

    @ParameterizedTest
    @EnumSource
    void readsOnlyLiveRows(Access access) throws IOException {
        fixture.writeQueryResult("databricks/part-0-tid-1-a.parquet", "SELECT 1 AS id");
        fixture.writeQueryResult("databricks/part-0-tid-2-a.parquet", "SELECT 2 AS id");
        fixture.writeFile("databricks/_started_1", "");
        writeCommitMarker("databricks/_committed_2", List.of("part-0-tid-2-a.parquet"), List.of());
        long size = Files.size(fixture.writeQueryResult("redshift/0000_part_00.parquet", "SELECT 2 AS id"));
        fixture.writeQueryResult("redshift/0001_part_00.parquet", "SELECT 1 AS id");
        writeRedshiftManifest("redshift/manifest", size, "export/0000_part_00.parquet");
        fixture.writeQueryResult("hive/delta_0000001_0000001_0000/000000_0", "SELECT 1 AS id");
        fixture.writeQueryResult("hive/base_0000002/000000_0", "SELECT 2 AS id");

        for (String path : List.of("databricks", "redshift", "hive")) {
            Location location = fixture.defineTable(access, path).location();
            Map<String, String> options = path.equals("hive") ? ASSUME_COMMITTED : Map.of();
            assertThat(fixture.readTable(new TableSource("t", location, null, options, List.of())))
                    .containsExactly("id INTEGER", "(2,)");
        }
    }

    @Test
    void readsATransactionalHiveTableOnlyIfItsWritesAreAssumedCommitted() {
        writeFiles("t/p=1/", "000000_0", "base_0000002/000000_0");
        Stream.of(
                        "base_0000004_v0000010",
                        "base_0000004_v0000012",
                        "delta_0000004_0000004_0000",
                        "delete_delta_0000003_0000003_0000",
                        "delta_0000005_0000005_0000",
                        "delta_0000005_0000006_v0000020",
                        "delta_0000007_0000007_0000",
                        "delta_0000007_0000007_0001")
                .forEach(directory -> writeFiles("t/p=1/" + directory, "/000000_0"));
        writeFiles("t/p=2/", "000000_0", "delta_8_8/a1-b2_3_data.0.parq");
        writeFiles("t/p=3/", "delta_8_8/a1-b2_3_data.0.parq", "base_9/_empty");

        for (String path : List.of("t", "t/p=1", "t/p=2/*", "t/*/delta_*/*", "t/p=1/base_0000002", "t/p=3")) {
            assertRejected(path, "transactional Hive", "assume_committed");
        }
        assertThat(listFiles("t", ASSUME_COMMITTED))
                .containsExactly(
                        "p=1/base_0000004_v0000012/000000_0",
                        "p=1/delta_0000005_0000006_v0000020/000000_0",
                        "p=1/delta_0000007_0000007_0000/000000_0",
                        "p=1/delta_0000007_0000007_0001/000000_0",
                        "p=2/000000_0",
                        "p=2/delta_8_8/a1-b2_3_data.0.parq");
        assertThat(TableFormatDetector.detectFromKey("p=1/base_0000002/_orc_acid_version"))
                .contains("transactional Hive");

        writeFiles("t/p=1/", "delete_delta_0000009_0000009_0000/bucket_00000");
        assertFails(() -> listFiles("t", ASSUME_COMMITTED), FailureReason.InvalidInput, "Hive", "delete_delta");
    }

    @Test
    void selectsTheFilesOfARedshiftManifest() {
        writeFiles("t/", "a_0000_part_00.gz", "a_0001_part_00.gz", "b_000", "b_001");
        writeRedshiftManifest("t/a_manifest", CONTENT.length(), "x/a_0000_part_00.gz");
        writeRedshiftManifest("t/b_manifest", CONTENT.length(), "x/b_000");

        assertThat(listFiles("t")).containsExactly("a_0000_part_00.gz", "b_000");
        for (String path : List.of("t/a_*", "t/*.gz", "t/a_0*", "t/a_manifest")) {
            assertThat(listFiles(path)).as(path).containsExactly("a_0000_part_00.gz");
        }
        assertThat(listFiles("t/b_0*")).containsExactly("b_000");

        writeFiles("t/", "other.csv");
        assertRejected("t", "Redshift UNLOAD", "other.csv", "assume_committed");
        assertThat(listFiles("t/*.csv")).containsExactly("other.csv");

        writeRedshiftManifest("t/a_manifest", 99, "x/a_0000_part_00.gz");
        assertRejected("t/a_*", "Redshift UNLOAD", "has 4 bytes, not 99");
        writeRedshiftManifest("t/a_manifest", CONTENT.length(), "x/a_0000_part_00.gz", "x/a_0002_part_00.gz");
        assertRejected("t/a_*", "Redshift UNLOAD", "a_0002_part_00.gz is missing");
        writeRedshiftManifest("t/a_manifest", 0);
        assertRejected("t/a_*", "Redshift", "declare its columns");
        fixture.writeFile("t/a_manifest", "{\"entries\": [{\"url\"");
        assertRejected("t/a_*", "corrupt Redshift UNLOAD manifest");
    }

    @Test
    void appliesARedshiftManifestToPartitions() {
        writeFiles("t/", "p=1/0000_part_00", "p=1/0001_part_00", "p=2/0001_part_00");
        writeRedshiftManifest("t/manifest", CONTENT.length(), "x/p=1/0000_part_00", "x/p=2/0001_part_00");

        for (String path : List.of("t", "t/*", "t/p=*/*", "t/manifest")) {
            assertThat(listFiles(path)).as(path).containsExactly("p=1/0000_part_00", "p=2/0001_part_00");
        }
        assertThat(listFiles("t/p=1")).containsExactly("p=1/0000_part_00");

        writeRedshiftManifest("t/manifest", CONTENT.length(), "x/p=1/0000_part_00");
        assertRejected("t", "Redshift UNLOAD", "p=2/0001_part_00", "assume_committed");
        assertRejected("t/p=2", "Redshift UNLOAD", "p=2/0001_part_00");
        assertThat(listFiles("t", ASSUME_COMMITTED)).containsExactly("p=1/0000_part_00", "p=2/0001_part_00");
        assertThat(listFiles("t/manifest")).containsExactly("p=1/0000_part_00");
    }

    @Test
    void checksTheFilesOfAnAthenaManifest() {
        writeFiles("t/", "query_a.gz", UUID + ".metadata");
        fixture.writeFile("t/" + UUID + "-manifest.csv", "s3://origin/x/query_a.gz\n");
        assertThat(listFiles("t")).containsExactly("query_a.gz");

        writeFiles("t/", "orphan.gz");
        assertRejected("t", "Athena manifest", "orphan.gz");
    }

    @Test
    void rejectsOtherLayoutsByName() {
        Map.of(
                        "_symlink_format_manifest/manifest",
                        "symlink",
                        "p=1/bucket-0/data-" + UUID + "-0.parquet",
                        "Paimon",
                        "ducklake-" + UUID + "-delete.parquet",
                        "DuckLake",
                        "_part-0-0.valid-length",
                        "Flink")
                .forEach((key, format) -> {
                    writeFiles(format + "/", key, "a.parquet");
                    assertRejected(format, format + " ");
                });
        assertRejected("symlink/_symlink_format_manifest", "Hive symlink manifest");
    }

    @Test
    void skipsFilesThatAreBeingWritten() {
        writeFiles("t/", "part-0", ".part-1.inprogress." + UUID, "_part-2.pending", "part-3.inprogress");
        writeFiles("t/", "FlumeData.4.tmp", "+tmp/topic/5.parquet", "__magic_job-1/6.parquet");
        assertThat(listFiles("t")).containsExactly("part-0");
    }

    @Test
    void readsDataWhoseNamesResembleMarkers() {
        writeFiles("t/", "base_2026/a.csv", "cargo_manifest", "delta_20260101_20260131/a.csv");
        assertThat(listFiles("t")).hasSize(3);
        assertThat(listFiles("t/cargo_manifest")).containsExactly("cargo_manifest");
    }

    @Test
    void makesNoRequestForMarkersInACleanDirectory() {
        writeFiles("t/p=1/", "part-00000-c000.snappy.parquet", "part-000.parquet", "000000_0", "_SUCCESS");
        for (String path : List.of("t/", "t/p=1/", "t/p=1/part-*")) {
            assertThat(listFiles(path)).isNotEmpty();
            assertThat(requests).noneMatch(request -> request.matches("read.*|.*(manifest|_started_|_committed_)"));
        }
    }
}
