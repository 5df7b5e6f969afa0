package dev.adaptivequery.connector.parquet.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Recognizes binary data formats that cannot be read, so that the error names the format. */
public final class UnsupportedFormats {
    private static final int HEAD_BYTES = 4 << 10;

    /** The last field of ORC's postscript, which only the postscript's length follows. */
    private static final String ORC_TRAILER = "\3ORC";

    private static final Pattern SEQUENCE_FILE_MAGIC = Pattern.compile("SEQ[\4-\6]");

    private UnsupportedFormats() {}

    /** Returns the name of the format of {@code file}, whose first bytes are {@code head}, if it is unsupported. */
    private static Optional<String> detect(ObjectStore store, StoredObject file, byte[] head) {
        String text = new String(head, ISO_8859_1);
        // Text can start with these letters too, as a header with the column ORCID does.
        if (text.startsWith("ORC") && hasOrcTrailer(store, file)) {
            return Optional.of("ORC");
        }
        if (text.startsWith("Obj\1") && text.contains("avro.")) {
            return Optional.of("Avro");
        }
        if (text.startsWith("ARROW1\0\0")) {
            return Optional.of("Arrow IPC");
        }
        if (text.startsWith("RCF\1") && text.contains("hive.io.rcfile")) {
            return Optional.of("Hive RCFile");
        }
        return SEQUENCE_FILE_MAGIC.matcher(text).lookingAt() ? Optional.of("Hadoop SequenceFile") : Optional.empty();
    }

    /** Returns {@code content} at its start, or throws if its first bytes identify an unsupported format. */
    public static InputStream checkStream(ObjectStore store, StoredObject file, BufferedInputStream content)
            throws IOException {
        content.mark(HEAD_BYTES);
        rejectByMagic(store, file, content.readNBytes(HEAD_BYTES));
        content.reset();
        return content;
    }

    private static void rejectByMagic(ObjectStore store, StoredObject file, byte[] head) {
        detect(store, file, head).ifPresent(format -> {
            throw createFailure(file, format);
        });
    }

    /** Throws if the first bytes or the extension of {@code file}, which is not Parquet, identify its format. */
    public static void rejectIfRecognized(ObjectStore store, StoredObject file) {
        rejectByMagic(store, file, FileFailures.readRange(store, file, 0, (int) Math.min(file.size(), HEAD_BYTES)));
        String name = file.location().getFileName().toLowerCase(Locale.ROOT);
        if (name.matches("(?s).*\\.(orc|avro)(\\.\\w+)?")) {
            throw createFailure(file, name.contains(".orc") ? "ORC" : "Avro");
        }
    }

    private static boolean hasOrcTrailer(ObjectStore store, StoredObject file) {
        int length = ORC_TRAILER.length();
        long offset = file.size() - length - 1;
        return offset > 0
                && new String(FileFailures.readRange(store, file, offset, length), ISO_8859_1).equals(ORC_TRAILER);
    }

    private static QueryFailure createFailure(StoredObject file, String format) {
        return QueryFailure.ofSafe(
                FailureReason.InvalidInput,
                "Cannot read %s: it is in the %s format, and only Parquet, CSV and JSON are supported. Convert it to Parquet, for example with Spark, or exclude it with a glob."
                        .formatted(file.location(), format));
    }
}
