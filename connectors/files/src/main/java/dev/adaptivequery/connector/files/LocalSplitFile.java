package dev.adaptivequery.connector.files;

import dev.adaptivequery.connector.files.ScanManifest.DataFile;
import dev.adaptivequery.connector.files.ScanManifest.Split;
import java.nio.file.Path;
import java.util.List;

/**
 * A local file that contains {@code splits} of {@code file}. A file that is read in place may contain other splits too.
 */
public record LocalSplitFile(DataFile file, List<Split> splits, Path path) {
    public long getStart() {
        return splits.getFirst().start();
    }

    public long getByteCount() {
        return splits.stream().mapToLong(Split::bytes).sum();
    }

    public long getRowCount() {
        return splits.stream().mapToLong(Split::rowCount).sum();
    }
}
