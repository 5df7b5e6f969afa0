package dev.adaptivequery.connector.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.adaptivequery.connector.parquet.io.FileFailures;
import dev.adaptivequery.connector.parquet.io.UnsupportedFormats;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.RedactableText;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** The metadata at the end of a Parquet file, without what {@link FooterSanitizer} removes. */
public final class ParquetFooter {
    static final byte[] MAGIC = "PAR1".getBytes(UTF_8);

    /** The Thrift decoder's maximum message size. */
    private static final int MAX_BYTES = 100 << 20;

    private static final int TRAILER_BYTES = 8;

    private final byte[] encoded;

    /** A decoded footer takes several times its encoded size, so the garbage collector may discard it. */
    private SoftReference<FileMetaData> decoded;

    private final FooterSanitizer.Changes changes;

    private ParquetFooter(byte[] encoded, FileMetaData metadata) {
        this.encoded = encoded;
        changes = FooterSanitizer.sanitizeFooter(metadata);
        decoded = new SoftReference<>(metadata);
    }

    public static ParquetFooter read(ObjectStore store, StoredObject file) {
        // A footer is usually under 0.1% of its file, so one request is usually enough.
        byte[] tail = readTail(store, file, Math.max(32 << 10, Math.min(file.size() / 1000, 4 << 20)));
        String magic = tail.length < TRAILER_BYTES
                ? ""
                : new String(tail, tail.length - MAGIC.length, MAGIC.length, ISO_8859_1);
        if (magic.equals("PARE")) {
            throw FileFailures.createInvalidInput(
                    file, RedactableText.ofSafe("encrypted Parquet files are not supported."));
        }
        if (!magic.equals("PAR1")) {
            UnsupportedFormats.rejectIfRecognized(store, file);
            throw FileFailures.createInvalidInput(
                    file,
                    RedactableText.ofSafe(
                            "it is not a Parquet file, or is truncated. For CSV or JSON, set the table's format."));
        }
        int length = getFooterLength(tail);
        if (length <= 0 || length > file.size() - TRAILER_BYTES - MAGIC.length) {
            throw createCorruptFooterFailure(file);
        }
        if (length > MAX_BYTES) {
            throw QueryFailure.ofSafe(FailureReason.LimitExceeded, file.location() + " has a footer of over 100 MiB.");
        }
        try {
            byte[] encoded = extractFooter(
                    length + TRAILER_BYTES > tail.length ? readTail(store, file, length + TRAILER_BYTES) : tail);
            FileMetaData metadata = decode(encoded);
            if (!isValid(metadata, file.size())) {
                throw createCorruptFooterFailure(file);
            }
            return new ParquetFooter(encoded, metadata);
        } catch (IOException | IllegalArgumentException _) {
            throw createCorruptFooterFailure(file);
        }
    }

    private static QueryFailure createCorruptFooterFailure(StoredObject file) {
        return FileFailures.createInvalidInput(file, RedactableText.ofSafe("its Parquet footer is corrupt."));
    }

    private static boolean isValid(FileMetaData metadata, long size) {
        int chunkCount = ParquetSchema.parseFields(metadata.getSchema()).stream()
                .mapToInt(ParquetSchema.Field::chunkCount)
                .sum();
        for (RowGroup group : metadata.getRow_groups()) {
            if (group.getColumnsSize() != chunkCount || group.getNum_rows() < 0) {
                return false;
            }
            for (ColumnChunk chunk : group.getColumns()) {
                ColumnMetaData data = chunk.getMeta_data();
                if (data == null
                        || getChunkOffset(data) < 0
                        || data.getTotal_compressed_size() < 0
                        || data.getTotal_compressed_size() > size - getChunkOffset(data)) {
                    return false;
                }
            }
        }
        return true;
    }

    private static byte[] readTail(ObjectStore store, StoredObject file, long maxLength) {
        int length = (int) Math.min(maxLength, file.size());
        return FileFailures.readRange(store, file, file.size() - length, length);
    }

    private static int getFooterLength(byte[] tail) {
        return ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt(tail.length - TRAILER_BYTES);
    }

    private static byte[] extractFooter(byte[] tail) {
        int end = tail.length - TRAILER_BYTES;
        return Arrays.copyOfRange(tail, end - getFooterLength(tail), end);
    }

    public int getEncodedSize() {
        return encoded.length;
    }

    public FileMetaData getMetadata() {
        FileMetaData metadata = decoded.get();
        if (metadata == null) {
            try {
                metadata = decode(encoded);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            FooterSanitizer.Changes _ = FooterSanitizer.sanitizeFooter(metadata);
            decoded = new SoftReference<>(metadata);
        }
        return metadata;
    }

    /** Whether DuckDB, reading {@code fields} from the stored file, would see nothing that this footer omits. */
    public boolean isReadableInPlace(List<ParquetSchema.Field> fields) {
        return !changes.schemaChanged()
                && fields.stream().noneMatch(field -> containsChunk(changes.chunkIndexes(), field));
    }

    /** Whether DuckDB may skip pages of {@code field} by the statistics in their headers, which an extract keeps. */
    public boolean allowsFilterPushdown(ParquetSchema.Field field) {
        return !containsChunk(changes.unboundedChunkIndexes(), field);
    }

    private static boolean containsChunk(BitSet chunkIndexes, ParquetSchema.Field field) {
        int next = chunkIndexes.nextSetBit(field.firstChunk());
        return next >= 0 && next < field.firstChunk() + field.chunkCount();
    }

    /** The row groups that have rows, in file order. */
    public List<RowGroupPosition> listRowGroups() {
        List<RowGroup> groups = getMetadata().getRow_groups();
        List<RowGroupPosition> positions = new ArrayList<>();
        long firstRow = 0;
        for (int index = 0; index < groups.size(); index++) {
            long rowCount = groups.get(index).getNum_rows();
            if (rowCount > 0) {
                positions.add(new RowGroupPosition(index, firstRow, rowCount));
            }
            firstRow += rowCount;
        }
        return positions;
    }

    /** The sum of the row groups' row counts. */
    public long getRowCount() {
        return getMetadata().getRow_groups().stream()
                .mapToLong(RowGroup::getNum_rows)
                .sum();
    }

    /** The offset of a chunk's first page. Some writers set the dictionary offset to 0 if there is no dictionary. */
    static long getChunkOffset(ColumnMetaData chunk) {
        long dictionaryOffset = chunk.getDictionary_page_offset();
        long data = chunk.getData_page_offset();
        return dictionaryOffset >= MAGIC.length && (dictionaryOffset < data || data == 0) ? dictionaryOffset : data;
    }

    private static FileMetaData decode(byte[] encoded) throws IOException {
        return Util.readFileMetaData(new ByteArrayInputStream(encoded));
    }

    public static FileMetaData decodeFile(byte[] file) {
        try {
            return decode(extractFooter(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Encodes a Parquet file that consists of only this footer. Appended to column chunks, it serves as their footer.
     */
    public static byte[] encodeFile(FileMetaData metadata) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.writeBytes(MAGIC);
        try {
            Util.writeFileMetaData(metadata, file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        file.writeBytes(ByteBuffer.allocate(Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(file.size() - MAGIC.length)
                .array());
        file.writeBytes(MAGIC);
        return file.toByteArray();
    }
}
