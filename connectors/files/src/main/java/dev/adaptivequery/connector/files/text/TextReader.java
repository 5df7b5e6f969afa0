package dev.adaptivequery.connector.files.text;

import static java.util.Objects.requireNonNull;

import com.google.common.io.CountingInputStream;
import dev.adaptivequery.connector.files.ReaderOptions;
import dev.adaptivequery.connector.parquet.io.UnsupportedFormats;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.function.LongSupplier;

/** Streams a stored file as text, without its byte order mark. */
public final class TextReader {
    private TextReader() {}

    /** Reads as much of a file as it needs. */
    public interface Parser<T> {
        /** @param storedByteCount supplies the number of stored bytes that have been read, including any read-ahead */
        T parse(BufferedReader text, LongSupplier storedByteCount) throws IOException;
    }

    public static <T> T readFile(ObjectStore store, StoredObject file, ReaderOptions options, Parser<T> parser) {
        Compression compression = Compression.of(file, options);
        try (BufferedInputStream content = new BufferedInputStream(store.read(file.location(), file.etag()));
                CountingInputStream stored =
                        new CountingInputStream(UnsupportedFormats.checkStream(store, file, content));
                BufferedReader text = compression.openReader(stored, options.getCharset())) {
            checkEncoding(text, file, options.getCharset());
            return parser.parse(text, stored::getCount);
        } catch (IOException e) {
            throw translateFailure(e, file, compression);
        } catch (UncheckedIOException e) {
            throw translateFailure(requireNonNull(e.getCause()), file, compression);
        }
    }

    /** UTF-16 and binary formats have a NUL among their first bytes. */
    private static void checkEncoding(BufferedReader text, StoredObject file, Charset charset) throws IOException {
        char[] start = new char[256];
        text.mark(start.length);
        String firstLine = new String(start, 0, Math.max(0, text.read(start)))
                .lines()
                .findFirst()
                .orElse("");
        text.reset();
        if (firstLine.indexOf(0) >= 0) {
            throw TextFailures.createInvalidFile(
                    file,
                    "line 1 is not " + charset
                            + " text. Check the table's format and its options encoding and compression.");
        }
    }

    private static RuntimeException translateFailure(IOException failure, StoredObject file, Compression compression) {
        return Compression.isCorruptStream(failure)
                ? compression.createCorruptFileFailure(file)
                : new UncheckedIOException(failure);
    }
}
