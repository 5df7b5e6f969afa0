package dev.adaptivequery.connector.parquet.io;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.storage.Transfers;
import dev.adaptivequery.types.Cancellation;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** Collects the byte ranges that a task needs, and downloads them concurrently. */
public final class RangeDownloader {
    /**
     * Large enough for S3's full throughput on one connection, and small enough for a task to use several connections.
     */
    private static final long MAX_REQUEST_BYTES = 16 << 20;

    private static final int BUFFER_BYTES = 256 << 10;

    private final StoreRegistry stores;
    private final ScratchDirectory scratch;
    private final List<RangeRequest> ranges = new ArrayList<>();

    private record RangeRequest(StoredObject source, long offset, long length, Path target, long targetOffset) {}

    public RangeDownloader(StoreRegistry stores, ScratchDirectory scratch) {
        this.stores = stores;
        this.scratch = scratch;
    }

    public Path allocateFile(String extension) {
        return scratch.allocateFile(extension);
    }

    public void addRange(StoredObject source, long offset, long length, Path target, long targetOffset) {
        for (long rangeOffset = 0; rangeOffset < length; rangeOffset += MAX_REQUEST_BYTES) {
            ranges.add(new RangeRequest(
                    source,
                    offset + rangeOffset,
                    Math.min(MAX_REQUEST_BYTES, length - rangeOffset),
                    target,
                    targetOffset + rangeOffset));
        }
    }

    /** Returns the bytes fetched. */
    public long downloadAll(Cancellation cancellation) {
        Transfers.runInParallel(
                ranges, range -> FileFailures.runPinnedRead(range.source(), () -> downloadRange(range, cancellation)));
        return ranges.stream().mapToLong(RangeRequest::length).sum();
    }

    private void downloadRange(RangeRequest range, Cancellation cancellation) {
        cancellation.throwIfCancelled();
        Location location = range.source().location();
        try (InputStream content = stores.get(location)
                        .read(
                                location,
                                range.offset(),
                                range.length(),
                                range.source().etag());
                FileChannel file =
                        FileChannel.open(range.target(), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            OutputStream output = Channels.newOutputStream(file.position(range.targetOffset()));
            byte[] buffer = new byte[(int) Math.min(BUFFER_BYTES, range.length())];
            int count;
            while ((count = content.readNBytes(buffer, 0, buffer.length)) > 0) {
                cancellation.throwIfCancelled();
                output.write(buffer, 0, count);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
