package dev.adaptivequery.benchmarks.engine;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.Transfers;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Reads a table before an engine is timed, so that the first engine is not the only one to read from disk. */
public final class PageCache {
    private PageCache() {}

    public static void preloadTable(ObjectStore store, Location table) {
        Transfers.runInParallel(store.list(table.asDirectory()).toList(), file -> {
            try (InputStream content = store.read(file.location(), null)) {
                content.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
