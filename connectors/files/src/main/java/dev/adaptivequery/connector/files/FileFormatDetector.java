package dev.adaptivequery.connector.files;

import dev.adaptivequery.connector.committer.FileNames;
import dev.adaptivequery.connector.files.text.TextSignature;
import dev.adaptivequery.connector.spi.TableFormat;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.List;
import java.util.Optional;

/** Determines a table's format from its declaration, or else from its files' extensions or first bytes. */
final class FileFormatDetector {
    private FileFormatDetector() {}

    /** Files without a known extension get the format that the first of them starts with, by default Parquet. */
    static TableFormat detectFormat(TableSource source, List<StoredObject> files, ObjectStore store) {
        if (source.format() != null) {
            return source.format();
        }
        TableFormat defaultFormat = files.stream()
                .filter(file -> findFormat(file).isEmpty())
                .findFirst()
                .flatMap(file -> TextSignature.detectFormat(store, file))
                .orElse(TableFormat.PARQUET);
        TableFormat format =
                files.isEmpty() ? defaultFormat : findFormat(files.getFirst()).orElse(defaultFormat);
        for (StoredObject file : files) {
            if (findFormat(file).orElse(defaultFormat) != format) {
                throw QueryFailure.ofSafe(
                        FailureReason.InvalidInput,
                        "Table %s has files of different kinds: %s and %s. Choose among them with a glob, or set the format if they are alike."
                                .formatted(source.name(), files.getFirst().location(), file.location()));
            }
        }
        return format;
    }

    private static Optional<TableFormat> findFormat(StoredObject file) {
        return FileNames.findFormat(file.location().getFileName());
    }
}
