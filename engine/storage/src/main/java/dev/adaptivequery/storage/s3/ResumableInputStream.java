package dev.adaptivequery.storage.s3;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.RangeInputStream;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.storage.StorageException.Kind;
import java.io.IOException;
import okhttp3.Response;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;

/** Resumes reading at the current offset, from the same object version, after a connection reset or a timeout. */
final class ResumableInputStream extends RangeInputStream {
    /** Bounds what is fetched again after a failure. */
    private static final int MAX_READ_BYTES = 128 << 10;

    private final S3Client client;
    private final RequestRetrier retrier;
    private final Location location;
    private final String etag;
    private final long end;
    private @Nullable Response response;

    private ResumableInputStream(
            S3Client client,
            RequestRetrier retrier,
            Location location,
            long offset,
            long length,
            Response firstResponse) {
        super(location, offset, length);
        this.client = client;
        this.retrier = retrier;
        this.location = location;
        this.etag = S3Store.unquoteEtag(firstResponse.header("ETag"));
        this.end = offset + length;
        this.response = firstResponse;
    }

    static ResumableInputStream openObject(
            S3Client client, RequestRetrier retrier, Location location, @Nullable String etag) {
        Response firstResponse =
                retrier.send(location, () -> client.get(location, etag).join());
        return new ResumableInputStream(
                client, retrier, location, 0, S3Store.getContentLength(location, firstResponse), firstResponse);
    }

    static ResumableInputStream openRange(
            S3Client client,
            RequestRetrier retrier,
            Location location,
            long offset,
            long length,
            @Nullable String etag) {
        Response firstResponse =
                retrier.send(location, () -> requestRange(client, location, offset, offset + length, etag));
        return new ResumableInputStream(client, retrier, location, offset, length, firstResponse);
    }

    private static Response requestRange(
            S3Client client, Location location, long start, long end, @Nullable String etag) throws IOException {
        Response response = client.getRange(location, etag, start, end);
        if (start > 0 && response.code() != 206) {
            response.close();
            throw new StorageException(Kind.INVALID, "The store ignored the range in a request for " + location + ".");
        }
        return response;
    }

    @Override
    protected int readAt(long position, byte[] buffer, int offset, int length) {
        return retrier.send(location, () -> {
            if (response == null) {
                response = requestRange(client, location, position, end, etag);
            }
            try {
                return fillBuffer(response.body().source(), buffer, offset, length);
            } catch (IOException e) {
                close();
                throw e;
            }
        });
    }

    /** Okio returns at most 8 KiB per read. */
    private static int fillBuffer(BufferedSource source, byte[] buffer, int offset, int length) throws IOException {
        int targetLength = Math.min(length, MAX_READ_BYTES);
        int bytesRead = 0;
        while (bytesRead < targetLength) {
            int count = source.read(buffer, offset + bytesRead, targetLength - bytesRead);
            if (count < 0) {
                return bytesRead == 0 ? -1 : bytesRead;
            }
            bytesRead += count;
        }
        return bytesRead;
    }

    @Override
    public void close() {
        if (response != null) {
            response.close();
            response = null;
        }
    }
}
