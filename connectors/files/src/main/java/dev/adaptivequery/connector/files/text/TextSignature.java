package dev.adaptivequery.connector.files.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.adaptivequery.connector.files.ReaderOptions;
import dev.adaptivequery.connector.parquet.io.FileFailures;
import dev.adaptivequery.connector.spi.TableFormat;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Recognizes the text formats that are commonly stored without a file extension. */
public final class TextSignature {
    /** The delimiter of Hive's default text format. */
    public static final String HIVE_DELIMITER = "\u0001";

    private static final int PREFIX_BYTES = 4096;
    private static final Pattern JSON_PREFIX = Pattern.compile("\uFEFF?\\s*(\\[\\s*)?\\{\\s*[\"}]");
    private static final Pattern HIVE_PREFIX = Pattern.compile("[^\\x00\\n]*" + HIVE_DELIMITER + "[^\\x00]*");

    private TextSignature() {}

    /** Returns JSON for a file that starts with an object, as those of Amazon Data Firehose do, and CSV for Hive's text. */
    public static Optional<TableFormat> detectFormat(ObjectStore store, StoredObject file) {
        Compression compression = Compression.of(file, new ReaderOptions(Map.of()));
        byte[] stored = FileFailures.readRange(store, file, 0, (int)
                Math.min(file.size(), compression == Compression.NONE ? PREFIX_BYTES : 256 << 10));
        try (InputStream content = compression.decompress(new ByteArrayInputStream(stored))) {
            String prefix = new String(content.readNBytes(PREFIX_BYTES), UTF_8);
            if (JSON_PREFIX.matcher(prefix).lookingAt()) {
                return Optional.of(TableFormat.JSON);
            }
            return !prefix.matches("(?s)(PAR1|ORC|Obj\u0001|SEQ).*")
                            && HIVE_PREFIX.matcher(prefix).matches()
                    ? Optional.of(TableFormat.CSV)
                    : Optional.empty();
        } catch (IOException _) {
            // The extension does not name the file's compression, so it is not compressed text.
            return Optional.empty();
        }
    }
}
