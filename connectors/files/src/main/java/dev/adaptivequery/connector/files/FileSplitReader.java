package dev.adaptivequery.connector.files;

import static java.util.stream.Collectors.groupingBy;

import dev.adaptivequery.connector.files.ScanManifest.DataFile;
import dev.adaptivequery.connector.files.ScanManifest.Split;
import dev.adaptivequery.connector.parquet.ValueBounds;
import dev.adaptivequery.connector.parquet.io.RangeDownloader;
import dev.adaptivequery.connector.parquet.io.ScratchDirectory;
import dev.adaptivequery.connector.spi.KeyFilter;
import dev.adaptivequery.connector.spi.SplitReader;
import dev.adaptivequery.connector.spi.SplitRelation;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.Cancellation;
import dev.adaptivequery.types.Column;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Prunes and downloads the splits of one scan of plain files. */
final class FileSplitReader implements SplitReader {
    private final ScanManifest manifest;
    private final StoreRegistry stores;

    FileSplitReader(ScanManifest manifest, StoreRegistry stores) {
        this.manifest = manifest;
        this.stores = stores;
    }

    @Override
    public long getSplitBytes(int splitIndex) {
        return manifest.splits().get(splitIndex).bytes();
    }

    @Override
    public List<Integer> pruneSplits(Session session, List<Integer> splitIndexes, KeyFilter filter) {
        Column column = Column.findByName(manifest.columns(), filter.column()).orElseThrow();
        List<@Nullable ValueBounds> bounds = new ArrayList<>();
        for (int splitIndex : splitIndexes) {
            Split split = manifest.splits().get(splitIndex);
            String value = manifest.getPartitionValue(split, column);
            bounds.add(value == null ? split.bounds().get(column.name()) : new ValueBounds(value, value));
        }
        if (bounds.stream().allMatch(Objects::isNull)) {
            return splitIndexes;
        }
        Set<Integer> excluded = ValueBounds.findExcludedByKeys(session, bounds, column.type(), filter.keyQuery());
        return IntStream.range(0, splitIndexes.size())
                .filter(index -> !excluded.contains(index))
                .mapToObj(splitIndexes::get)
                .toList();
    }

    @Override
    public SplitRelation fetchSplits(List<Integer> splitIndexes, Path directory, Cancellation cancellation) {
        RangeDownloader downloader = new RangeDownloader(stores, new ScratchDirectory(directory));
        List<LocalSplitFile> localFiles = new ArrayList<>();
        splitIndexes.stream()
                .map(manifest.splits()::get)
                .collect(groupingBy(Split::fileIndex, TreeMap::new, Collectors.toList()))
                .forEach((fileIndex, fileSplits) -> {
                    DataFile file = manifest.files().get(fileIndex);
                    localFiles.addAll(manifest.getReadSpec(file).prepareLocalFiles(file, fileSplits, downloader));
                });
        SplitRelation relation =
                new FileSplitRelation(stores, manifest, localFiles, downloader.downloadAll(cancellation));
        relation.checkUnchanged();
        for (LocalSplitFile localFile : localFiles) {
            cancellation.throwIfCancelled();
            DataFile file = localFile.file();
            manifest.getReadSpec(file)
                    .validateLocalFile(localFile, stores.get(file.object().location()));
        }
        return relation;
    }
}
