package dev.adaptivequery.connector.files.text;

import dev.adaptivequery.connector.files.LocalSplitFile;
import dev.adaptivequery.connector.parquet.io.FileFailures;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.RedactableText;

/** Describes invalid CSV and JSON files. */
public final class TextFailures {
    private TextFailures() {}

    /** @param safeProblem names lines, columns and options, but contains no value from the file */
    public static QueryFailure createInvalidFile(StoredObject file, String safeProblem) {
        return FileFailures.createInvalidInput(file, RedactableText.ofSafe(safeProblem));
    }

    /** Returns the sentence that follows the description of a value that does not fit its column. */
    public static String getTypeAdvice(boolean declared) {
        return declared
                ? "That is its declared type."
                : "The types were inferred from the start of the data. Declare the table's columns, or set the option sample_size to -1.";
    }

    /** Returns "line N" for the line of the stored file that has {@code localLineNumber} in {@code localFile}. */
    public static String formatLine(long localLineNumber, LocalSplitFile localFile, ObjectStore store) {
        StoredObject file = localFile.file().object();
        long lineNumber = localLineNumber;
        int chunkBytes = 8 << 20;
        for (long offset = 0; offset < localFile.getStart(); offset += chunkBytes) {
            for (byte value : FileFailures.readRange(
                    store, file, offset, (int) Math.min(chunkBytes, localFile.getStart() - offset))) {
                lineNumber += value == '\n' ? 1 : 0;
            }
        }
        return "line " + lineNumber;
    }

    /** Passes on one of DuckDB's messages, with the stored file's name instead of the local path. */
    public static RedactableText describeEngineError(String message, LocalSplitFile localFile) {
        return RedactableText.ofUnsafe(message.replace(
                localFile.path().toString(),
                localFile.file().object().location().getFileName()));
    }
}
