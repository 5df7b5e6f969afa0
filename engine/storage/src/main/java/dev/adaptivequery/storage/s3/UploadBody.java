package dev.adaptivequery.storage.s3;

import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import com.google.common.primitives.Ints;
import io.minio.Http;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.zip.CRC32C;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okio.BufferedSink;

/** Bytes to upload, streamed from their source again on every attempt. */
final class UploadBody extends RequestBody {
    private static final int CHUNK_BYTES = 64 << 10;

    private final ByteSource source;
    private final long size;

    private interface ChunkReader {
        void accept(byte[] chunk, int length) throws IOException;
    }

    UploadBody(ByteSource source, long size) {
        this.source = source;
        this.size = size;
    }

    UploadBody slice(long offset, long length) {
        return new UploadBody(source.slice(offset, length), length);
    }

    /** The store checks this in place of the signature's SHA-256, which costs both sides far more. */
    Http.Headers computeCrc32cHeader() {
        CRC32C checksum = new CRC32C();
        try {
            readChunks((chunk, length) -> checksum.update(chunk, 0, length));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Http.Headers("x-amz-checksum-crc32c", encodeBase64(Ints.toByteArray((int) checksum.getValue())));
    }

    /** For parts, where stores differ in their support of newer checksums. */
    @SuppressWarnings("deprecation") // The protocol prescribes MD5.
    Http.Headers computeMd5Header() {
        try {
            return new Http.Headers(
                    Http.Headers.CONTENT_MD5,
                    encodeBase64(source.hash(Hashing.md5()).asBytes()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String encodeBase64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    private void readChunks(ChunkReader reader) throws IOException {
        byte[] chunk = new byte[(int) Math.min(CHUNK_BYTES, size + 1)];
        try (InputStream content = source.openStream()) {
            for (int length = content.read(chunk); length >= 0; length = content.read(chunk)) {
                reader.accept(chunk, length);
            }
        }
    }

    @Override
    public void writeTo(BufferedSink sink) throws IOException {
        readChunks((chunk, length) -> sink.write(chunk, 0, length));
    }

    @Override
    public long contentLength() {
        return size;
    }

    @Override
    public MediaType contentType() {
        return Http.DEFAULT_MEDIA_TYPE;
    }
}
