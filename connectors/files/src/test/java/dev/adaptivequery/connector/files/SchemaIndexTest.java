package dev.adaptivequery.connector.files;

import static dev.adaptivequery.connector.spi.OutputMode.APPEND;
import static dev.adaptivequery.connector.spi.OutputMode.OVERWRITE_PARTITIONS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.connector.committer.FileCommitterFactory;
import dev.adaptivequery.connector.committer.SchemaIndex;
import dev.adaptivequery.connector.files.TableFixture.Access;
import dev.adaptivequery.connector.files.write.FileSink;
import dev.adaptivequery.connector.spi.CommitRequest;
import dev.adaptivequery.connector.spi.OutputMode;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.ScanRequest.Condition;
import dev.adaptivequery.connector.spi.TableFormat;
import dev.adaptivequery.connector.spi.WritePlan;
import dev.adaptivequery.connector.spi.WriteRequest;
import dev.adaptivequery.connector.spi.WrittenFiles;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Counts the objects that planning reads from a partitioned table that the committer wrote. */
class SchemaIndexTest extends AbstractTableTest {
    private static final int PARTITION_COUNT = Integer.getInteger("partitionCount", SchemaIndex.MIN_FILES + 8);

    @BeforeEach
    void writeTable() {
        writeRows(APPEND, "SELECT range * 10 AS a, range AS day FROM range(" + PARTITION_COUNT + ")");
    }

    @Test
    void readsOneFooterForEachSchema() {
        assertThat(readDay(7)).containsExactly("a BIGINT, day BIGINT", "(70, 7)");
        // The index, the footer of the first file, and the footer and the data of the scanned file.
        assertThat(fixture.reads).hasSize(4);

        writeRows(OVERWRITE_PARTITIONS, "SELECT 1 AS a, 3 AS day");
        writeRows(APPEND, "SELECT 2 AS a, 4 AS day");
        assertThat(readDay(7)).containsExactly("a BIGINT, day BIGINT", "(70, 7)");
        assertThat(fixture.reads).hasSize(4);

        writeRows(APPEND, "SELECT 1 AS a, true AS b, range AS day FROM range(20, 25)");
        assertThat(readDay(7)).containsExactly("a BIGINT, b BOOLEAN, day BIGINT", "(70, NULL, 7)");
        assertThat(fixture.reads).hasSize(5);
    }

    @Test
    void followsFilesThatAnotherProgramAddedReplacedOrDeleted() throws IOException {
        Path addedFile = fixture.writeQueryResult("t/day=5/other.parquet", "SELECT 1 AS b");
        assertThat(readDay(7)).first().isEqualTo("a BIGINT, b INTEGER, day BIGINT");

        Files.delete(addedFile);
        fixture.writeQueryResult(findFileKey(9), "SELECT 1 AS c");
        assertThat(readDay(7)).first().isEqualTo("a BIGINT, c INTEGER, day BIGINT");

        Files.delete(fixture.dataDirectory.resolve(findFileKey(9)));
        Files.delete(fixture.dataDirectory.resolve(findFileKey(0)));
        assertThat(readDay(7)).containsExactly("a BIGINT, day BIGINT", "(70, 7)");
        assertThat(fixture.reads).hasSize(4);
    }

    @Test
    void readsEveryFooterIfTheIndexIsDamaged() {
        for (String content : List.of("{\"schemas\": {", "{}")) {
            fixture.writeFile("t/_aq/schemas", content);
            assertThat(readDay(7)).containsExactly("a BIGINT, day BIGINT", "(70, 7)");
            assertThat(fixture.reads).hasSize(PARTITION_COUNT + 2);
        }
    }

    private List<String> readDay(int day) {
        fixture.reads.clear();
        List<Condition> conditions = List.of(new Condition("day = " + day, List.of("day")));
        return fixture.planScan(fixture.defineTable(Access.FETCHED, "t"), "*", conditions, List.of())
                .readRows(1);
    }

    private String findFileKey(int day) throws IOException {
        try (Stream<Path> files = Files.list(fixture.dataDirectory.resolve("t/day=" + day))) {
            return fixture.dataDirectory
                    .relativize(files.findFirst().orElseThrow())
                    .toString();
        }
    }

    private void writeRows(OutputMode mode, String query) {
        String queryId = UUID.randomUUID().toString();
        Path scratch = fixture.dataDirectory.resolve(queryId);
        Location table = Location.local(fixture.dataDirectory.resolve("t"));
        OutputTarget target = new OutputTarget(
                queryId, table, TableFormat.PARQUET, mode, List.of("day"), Map.of(), 128 << 20, null, true, null, 0);
        StoreRegistry stores = StoreRegistry.local();
        Session session = fixture.referenceSession;
        List<Column> columns = session.describe(query);
        FileSink sink = new FileSink(target, stores, 1 << 20);
        WritePlan plan = sink.planWrite(session, WriteRequest.of(columns, scratch.resolve("plan")));
        WrittenFiles files = sink.uploadFiles(sink.writeLocalFiles(session, query, columns, plan, scratch), 0, 0);
        new FileCommitterFactory()
                .createCommitter(target, stores, Location.local(scratch.resolve("shuffle")))
                .commit(new CommitRequest(List.of(files), List.of(), plan, Map.of()));
    }
}
