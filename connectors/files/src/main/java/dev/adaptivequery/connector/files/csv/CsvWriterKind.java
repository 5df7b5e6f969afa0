package dev.adaptivequery.connector.files.csv;

import dev.adaptivequery.storage.StoredObject;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The program that wrote a file, as far as the file's name shows it, with that program's defaults. */
enum CsvWriterKind {
    ADAPTIVE_QUERY("part-\\d{6}-(?!.*[-.]c\\d{3}\\.).*"),
    SPARK("part-\\d{5}(-.*[-.]c\\d{3})?(\\..*)?|part-[mr]-\\d{5}.*"),
    HIVE("\\d{6}_\\d+(_copy_\\d+)?(\\.\\w+)?"),
    UNKNOWN(".*");

    private final Pattern fileNamePattern;

    CsvWriterKind(String fileNameRegex) {
        fileNamePattern = Pattern.compile(fileNameRegex, Pattern.DOTALL);
    }

    static CsvWriterKind of(StoredObject file) {
        return Arrays.stream(values())
                .filter(kind -> kind.fileNamePattern
                        .matcher(file.location().getFileName())
                        .matches())
                .findFirst()
                .orElseThrow();
    }

    /** Returns the escape characters to try, in order. */
    List<String> getEscapeCandidates(String quote) {
        return this == SPARK ? List.of("\\", quote) : List.of(quote, "\\");
    }

    /** Returns the reader options that reproduce the writer's NULLs. */
    Map<String, String> getNullOptions() {
        return switch (this) {
            // These write an empty string as "", and NULL as nothing.
            case ADAPTIVE_QUERY, SPARK -> Map.of("allow_quoted_nulls", "false");
            case HIVE -> Map.of("nullstr", "\\N");
            case UNKNOWN -> Map.of();
        };
    }
}
