package dev.adaptivequery.connector.files.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.connector.files.AbstractTableTest;
import dev.adaptivequery.connector.files.FileFormat;
import dev.adaptivequery.connector.files.ReaderOptions;
import dev.adaptivequery.connector.files.ScanManifest.Split;
import dev.adaptivequery.connector.files.TableFixture.Access;
import dev.adaptivequery.connector.parquet.io.ScratchDirectory;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.duckdb.Engine;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.LocalFileStore;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoredObject;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetFileFormatTest extends AbstractTableTest {
    @Test
    void readsAFooterAgainIfItWasNotRetained(@TempDir Path scratch) {
        LocalFileStore store = new LocalFileStore();
        List<StoredObject> files = Stream.of(2, 3)
                .map(rowCount -> fixture.writeQueryResult("t/" + rowCount + ".parquet", "FROM range(" + rowCount + ")"))
                .map(path -> store.stat(Location.local(path)).orElseThrow())
                .toList();
        TableSource source = fixture.defineTable(Access.IN_PLACE, "t");
        ParquetFileFormat format =
                new ParquetFileFormat(source, store, new ReaderOptions(Map.of()), new ScratchDirectory(scratch), 0);

        try (Engine engine = new Engine(new Engine.Settings(scratch, List.of(), 1, 1 << 30, "UTC", Map.of()));
                Session session = engine.openSession()) {
            format.openFiles(files);
            FileFormat.FileSchema schema = format.inferSchema(session, files, List.of());
            FileFormat.SplitRequest request =
                    new FileFormat.SplitRequest(schema.columns(), Map.of(), Long.MAX_VALUE, Long.MAX_VALUE);

            assertThat(schema.rowCount()).isEqualTo(5);
            assertThat(schema.ranges()).isEmpty();
            assertThat(format.planSplits(session, files.subList(1, 2), request).splits())
                    .extracting(Split::rowCount)
                    .containsExactly(3L);
        }
    }
}
