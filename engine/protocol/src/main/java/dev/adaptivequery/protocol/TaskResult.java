package dev.adaptivequery.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.connector.spi.WrittenFiles;
import org.jspecify.annotations.Nullable;

/**
 * The metrics and result files of a successful task attempt. Its shuffle statistics are in the object store.
 *
 * @param rowsRead from tables and shuffles together
 * @param tableBytesRead bytes fetched from tables
 * @param shuffleBytesRead bytes fetched from other stages
 * @param writtenFiles null unless the task's stage writes a result
 */
public record TaskResult(
        @JsonProperty("rowsRead") long rowsRead,
        @JsonProperty("tableBytes") long tableBytesRead,
        @JsonProperty("shuffleBytes") long shuffleBytesRead,
        @JsonProperty("rowsWritten") long rowsWritten,
        @JsonProperty("files") @Nullable WrittenFiles writtenFiles) {}
