package dev.adaptivequery.connector.files;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.adaptivequery.connector.files.ScanManifest.DataFile;
import dev.adaptivequery.connector.files.ScanManifest.Split;
import dev.adaptivequery.connector.files.csv.CsvReadSpec;
import dev.adaptivequery.connector.files.json.JsonReadSpec;
import dev.adaptivequery.connector.files.parquet.ParquetReadSpec;
import dev.adaptivequery.connector.parquet.io.RangeDownloader;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.types.RedactableText;
import java.util.List;
import java.util.Map;

/** The reader configuration that files with the same physical schema share. It is stored in the scan manifest. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
@JsonSubTypes({
    @JsonSubTypes.Type(value = ParquetReadSpec.class, name = "parquet"),
    @JsonSubTypes.Type(value = CsvReadSpec.class, name = "csv"),
    @JsonSubTypes.Type(value = JsonReadSpec.class, name = "json")
})
public interface FileReadSpec {
    /**
     * One call of a DuckDB reader function.
     *
     * @param expressions the SQL expression of each column that the files have, by column name
     */
    record ReaderCall(List<LocalSplitFile> localFiles, String fromClause, Map<String, String> expressions) {}

    /** Assigns local files to {@code splits} of one file. They are complete once {@code downloader} has run. */
    List<LocalSplitFile> prepareLocalFiles(DataFile file, List<Split> splits, RangeDownloader downloader);

    /** Rejects a downloaded file that DuckDB would read incorrectly without an error. */
    default void validateLocalFile(LocalSplitFile localFile, ObjectStore store) {}

    /** Returns as few calls as possible that read {@code localFiles} in order. */
    List<ReaderCall> createReaderCalls(List<LocalSplitFile> localFiles);

    /** Returns equal keys for read specs whose files one reader call can read together. */
    Object getCompatibilityKey();

    /** Describes the cause of {@code failure}, which DuckDB raised when it read {@code localFile}. */
    RedactableText describeFailure(EngineException failure, LocalSplitFile localFile, ObjectStore store);
}
