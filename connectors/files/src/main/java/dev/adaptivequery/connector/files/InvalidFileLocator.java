package dev.adaptivequery.connector.files;

import dev.adaptivequery.connector.parquet.io.FileFailures;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.QueryFailure;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the file that caused a task's query to fail by bisection, because DuckDB's errors often name no file. */
record InvalidFileLocator(Session session, StoreRegistry stores, ScanManifest manifest) {
    /** Errors that can recur when a file is read by itself, although the file is valid. */
    private static final Pattern NON_DATA_ERROR = Pattern.compile(
            "^(Out of Memory|INTERRUPT|FATAL|Binder|Parser|Catalog) Error|No space left", Pattern.CASE_INSENSITIVE);

    Optional<QueryFailure> findInvalidFile(List<LocalSplitFile> localFiles, EngineException failure) {
        if (localFiles.isEmpty() || !isDataError(failure)) {
            return Optional.empty();
        }
        return bisectFiles(localFiles);
    }

    private static boolean isDataError(EngineException failure) {
        return !NON_DATA_ERROR.matcher(String.valueOf(failure.getMessage())).find();
    }

    private Optional<QueryFailure> bisectFiles(List<LocalSplitFile> localFiles) {
        try {
            session.execute(
                    "SELECT max(hash(COLUMNS(*))) FROM (" + RelationSql.generateSql(manifest, localFiles) + ")");
            return Optional.empty();
        } catch (EngineException failure) {
            if (!isDataError(failure)) {
                return Optional.empty();
            }
            if (localFiles.size() > 1) {
                int half = localFiles.size() / 2;
                return bisectFiles(localFiles.subList(0, half))
                        .or(() -> bisectFiles(localFiles.subList(half, localFiles.size())));
            }
            LocalSplitFile localFile = localFiles.getFirst();
            StoredObject file = localFile.file().object();
            FileReadSpec readSpec = manifest.getReadSpec(localFile.file());
            return Optional.of(FileFailures.createInvalidInput(
                    file, readSpec.describeFailure(failure, localFile, stores.get(file.location()))));
        }
    }
}
