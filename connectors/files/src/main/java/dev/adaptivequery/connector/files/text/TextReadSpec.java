package dev.adaptivequery.connector.files.text;

import dev.adaptivequery.connector.files.ContiguousRuns;
import dev.adaptivequery.connector.files.FileReadSpec;
import dev.adaptivequery.connector.files.LocalSplitFile;
import dev.adaptivequery.connector.files.ScanManifest.DataFile;
import dev.adaptivequery.connector.files.ScanManifest.Split;
import dev.adaptivequery.connector.parquet.io.RangeDownloader;
import dev.adaptivequery.storage.ObjectStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The run-time behaviour that CSV and JSON files share. */
public interface TextReadSpec extends FileReadSpec {
    Compression compression();

    /** Creates one local file for each run of adjacent splits. DuckDB cannot read a byte range, so a part of a local file is copied too. */
    @Override
    default List<LocalSplitFile> prepareLocalFiles(DataFile file, List<Split> splits, RangeDownloader downloader) {
        List<LocalSplitFile> localFiles = new ArrayList<>();
        for (List<Split> run : ContiguousRuns.splitIntoRuns(
                splits, (previous, split) -> previous.start() + previous.bytes() == split.start())) {
            long byteCount = run.stream().mapToLong(Split::bytes).sum();
            if (file.inPlacePath() != null && byteCount == file.object().size()) {
                localFiles.add(new LocalSplitFile(file, run, Path.of(file.inPlacePath())));
            } else {
                Path copy = downloader.allocateFile("");
                downloader.addRange(file.object(), run.getFirst().start(), byteCount, copy, 0);
                localFiles.add(new LocalSplitFile(file, run, copy));
            }
        }
        return localFiles;
    }

    @Override
    default void validateLocalFile(LocalSplitFile localFile, ObjectStore store) {
        compression().checkNotTruncated(localFile.path(), localFile.file().object());
    }

    @Override
    default Object getCompatibilityKey() {
        return this;
    }
}
