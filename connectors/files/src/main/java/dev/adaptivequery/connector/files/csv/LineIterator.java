package dev.adaptivequery.connector.files.csv;

import com.google.common.collect.AbstractIterator;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Iterates over the lines of a file, counts their characters, and rejects a line that could exhaust the heap. */
final class LineIterator extends AbstractIterator<String> {
    private final BufferedReader lines;
    private long characterCount;
    private long bufferedCharacterCount;

    LineIterator(Reader text, StoredObject file) {
        lines = new BufferedReader(new FilterReader(text) {
            @Override
            public int read(char[] buffer, int offset, int length) throws IOException {
                int count = super.read(buffer, offset, length);
                bufferedCharacterCount += count;
                if (bufferedCharacterCount > CsvSampler.MAX_LINE_LENGTH) {
                    throw QueryFailure.ofSafe(
                            FailureReason.LimitExceeded, file.location() + " has a line of over 64 MiB.");
                }
                return count;
            }
        });
    }

    long getCharacterCount() {
        return characterCount;
    }

    @Override
    protected @Nullable String computeNext() {
        try {
            bufferedCharacterCount = 0;
            String line = lines.readLine();
            if (line == null) {
                return endOfData();
            }
            characterCount += line.length() + 1;
            return line;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
