package dev.adaptivequery.connector.files.text;

import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStream;
import dev.adaptivequery.connector.files.ReaderOptions;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.QueryFailure;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** The compression codec of a CSV or JSON file. */
public enum Compression {
    NONE,
    GZIP,
    ZSTD;

    private static final Pattern UNSUPPORTED_NAME = Pattern.compile("(?s).*\\.(bz2|xz|lz4|snappy|deflate|zip)");

    /** Returns the codec that the option {@code compression} names, or else the one of the file's extension. */
    public static Compression of(StoredObject file, ReaderOptions options) {
        String option = options.get("compression").orElse("auto").toUpperCase(Locale.ROOT);
        if (!option.equals("AUTO")) {
            return valueOf(option);
        }
        String name = file.location().getFileName().toLowerCase(Locale.ROOT);
        if (UNSUPPORTED_NAME.matcher(name).matches()) {
            throw TextFailures.createInvalidFile(file, "CSV and JSON files can be compressed only with gzip or zstd.");
        }
        if (name.endsWith(".gz") || name.endsWith(".gzip")) {
            return GZIP;
        }
        return name.endsWith(".zst") || name.endsWith(".zstd") ? ZSTD : NONE;
    }

    public static boolean isCorruptStream(IOException failure) {
        return failure instanceof ZipException || failure instanceof EOFException || failure instanceof ZstdIOException;
    }

    /** Returns the decoded text without its byte order mark. */
    public BufferedReader openReader(InputStream stored, Charset charset) throws IOException {
        BufferedReader text = new BufferedReader(new InputStreamReader(decompress(stored), charset));
        text.mark(1);
        if (text.read() != '\uFEFF') {
            text.reset();
        }
        return text;
    }

    public InputStream decompress(InputStream stored) throws IOException {
        return switch (this) {
            case NONE -> stored;
            case GZIP -> new GZIPInputStream(stored, 16 << 10);
            case ZSTD -> new ZstdInputStream(stored);
        };
    }

    /** DuckDB detects a truncated gzip file, but reads a truncated zstd file as a shorter one. */
    void checkNotTruncated(Path localPath, StoredObject file) {
        if (this != ZSTD) {
            return;
        }
        try (InputStream stored = Files.newInputStream(localPath);
                InputStream text = decompress(stored)) {
            text.transferTo(OutputStream.nullOutputStream());
        } catch (ZstdIOException _) {
            throw createCorruptFileFailure(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    QueryFailure createCorruptFileFailure(StoredObject file) {
        return TextFailures.createInvalidFile(
                file, "it is corrupt, truncated, or not compressed with " + name().toLowerCase(Locale.ROOT) + ".");
    }

    /** Estimates the size of a file's text in bytes. */
    long estimateTextBytes(StoredObject file) {
        return file.size() * (this == NONE ? 1 : 5);
    }

    /** Returns arguments for DuckDB's reader functions that stop them from interpreting the local path. */
    public String toReaderArguments() {
        return ", hive_partitioning = false, compression = '" + name().toLowerCase(Locale.ROOT) + "'";
    }
}
