package dev.adaptivequery.connector.files;

import com.google.common.collect.Lists;
import dev.adaptivequery.connector.parquet.io.FileFailures;
import dev.adaptivequery.connector.spi.SplitRelation;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.QueryFailure;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The local files that hold one task's splits. */
final class FileSplitRelation implements SplitRelation {
    private final StoreRegistry stores;
    private final ScanManifest manifest;
    private final List<LocalSplitFile> localFiles;
    private final long downloadedBytes;

    FileSplitRelation(
            StoreRegistry stores, ScanManifest manifest, List<LocalSplitFile> localFiles, long downloadedBytes) {
        this.stores = stores;
        this.manifest = manifest;
        this.localFiles = localFiles;
        this.downloadedBytes = downloadedBytes;
    }

    @Override
    public String getRelationSql() {
        return RelationSql.generateSql(manifest, localFiles);
    }

    @Override
    public long getRowCount() {
        return localFiles.stream().mapToLong(LocalSplitFile::getRowCount).sum();
    }

    @Override
    public long getFetchedBytes() {
        return downloadedBytes
                + getInPlaceFiles().mapToLong(LocalSplitFile::getByteCount).sum();
    }

    @Override
    public void checkUnchanged() {
        getInPlaceFiles().map(localFile -> localFile.file().object()).forEach(pinned -> {
            Optional<StoredObject> current = stores.get(pinned.location()).stat(pinned.location());
            if (current.isEmpty() || !current.get().etag().equals(pinned.etag())) {
                throw FileFailures.createInputChanged(pinned, current.isEmpty());
            }
        });
    }

    @Override
    public Optional<QueryFailure> diagnoseFailure(Session session, EngineException failure) {
        try {
            checkUnchanged();
        } catch (QueryFailure changed) {
            return Optional.of(changed);
        }
        return new InvalidFileLocator(session, stores, manifest).findInvalidFile(localFiles, failure);
    }

    @Override
    public Optional<Location> findFile(Predicate<String> reproducesError) {
        return bisectFiles(localFiles, reproducesError);
    }

    private Optional<Location> bisectFiles(List<LocalSplitFile> candidates, Predicate<String> reproducesError) {
        if (candidates.size() <= 1) {
            return candidates.stream()
                    .findFirst()
                    .map(localFile -> localFile.file().object().location());
        }
        return Lists.partition(candidates, Math.ceilDiv(candidates.size(), 2)).stream()
                .filter(half -> reproducesError.test(RelationSql.generateSql(manifest, half)))
                .findFirst()
                .flatMap(half -> bisectFiles(half, reproducesError));
    }

    private Stream<LocalSplitFile> getInPlaceFiles() {
        return localFiles.stream()
                .filter(localFile ->
                        localFile.path().toString().equals(localFile.file().inPlacePath()));
    }
}
