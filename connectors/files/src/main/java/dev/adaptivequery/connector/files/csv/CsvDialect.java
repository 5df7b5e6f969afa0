package dev.adaptivequery.connector.files.csv;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.io.CharSource;
import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.adaptivequery.connector.files.ReaderOptions;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The characters that structure a CSV file. Each but {@code delimiter} is empty if the file has no such character. */
record CsvDialect(String delimiter, String quote, String escape, String comment) {
    /** Unicode noncharacters, which hide escape sequences from FastCSV, because it knows only doubled quotes. */
    private static final String ESCAPED_ESCAPE = "\uFDD0";

    private static final String ESCAPED_QUOTE = "\uFDD1";
    private static final char NO_QUOTE = '\uFDD2';

    /** A record whose quotes do not follow the dialect. */
    static final class MalformedRecordException extends RuntimeException {
        private final long lineNumber;

        private MalformedRecordException(long lineNumber) {
            super("line " + lineNumber
                    + " has a quote that is misplaced, not closed or not escaped. Check the options quote and escape.");
            this.lineNumber = lineNumber;
        }

        long getLineNumber() {
            return lineNumber;
        }
    }

    /** Extracts the dialect from options that {@link #toOptions} has completed. */
    static CsvDialect of(ReaderOptions options) {
        return new CsvDialect(
                options.get("delim").orElseThrow(),
                options.get("quote").orElseThrow(),
                options.get("escape").orElseThrow(),
                options.get("comment").orElseThrow());
    }

    Map<String, String> toOptions() {
        return Map.of("delim", delimiter, "quote", quote, "escape", escape, "comment", comment);
    }

    /** Parses lazily. The iterator throws {@link MalformedRecordException}. */
    Iterator<CsvRecord> parseRecords(Iterator<String> lines) {
        RecordHandler handler = new RecordHandler();
        Iterator<CsvRecord> records = CsvReader.builder()
                .fieldSeparator(delimiter)
                .quoteCharacter(quote.isEmpty() ? NO_QUOTE : quote.charAt(0))
                .commentStrategy(comment.isEmpty() ? CommentStrategy.NONE : CommentStrategy.SKIP)
                .commentCharacter(comment.isEmpty() ? '\uFDD3' : comment.charAt(0))
                .skipEmptyLines(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowUnclosedQuote(false)
                .trimWhitespacesAroundQuotes(true)
                .maxBufferSize(CsvSampler.MAX_LINE_LENGTH)
                .build(handler, joinLines(lines))
                .iterator();
        return new AbstractIterator<>() {
            @Override
            protected @Nullable CsvRecord computeNext() {
                try {
                    return records.hasNext() ? records.next() : endOfData();
                } catch (CsvParseException e) {
                    // FastCSV wraps the exceptions of its input too.
                    if (e.getCause() instanceof RuntimeException cause && !(cause instanceof CsvParseException)) {
                        throw cause;
                    }
                    throw handler.createException();
                }
            }
        };
    }

    /** Returns the records before the first malformed one. */
    List<CsvRecord> parseValidRecords(List<String> lines) {
        List<CsvRecord> records = new ArrayList<>();
        try {
            parseRecords(lines.iterator()).forEachRemaining(records::add);
        } catch (MalformedRecordException _) {
            // The lines may end within quotes.
        }
        return records;
    }

    private boolean hasEscapeCharacter() {
        return !quote.isEmpty() && !escape.isEmpty() && !escape.equals(quote);
    }

    private Reader joinLines(Iterator<String> lines) {
        Iterator<CharSource> sources = Iterators.transform(
                lines,
                line -> CharSource.wrap((hasEscapeCharacter()
                                ? line.replace(escape + escape, ESCAPED_ESCAPE).replace(escape + quote, ESCAPED_QUOTE)
                                : line)
                        + '\n'));
        // The overload for an Iterator would read all lines at once.
        Iterable<CharSource> lazySources = () -> sources;
        try {
            return CharSource.concat(lazySources).openStream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final class RecordHandler extends AbstractBaseCsvCallbackHandler<CsvRecord> {
        private int recordCount;
        private List<String> fields = new ArrayList<>();
        private BitSet quotedFields = new BitSet(0);
        private boolean inTrailingComment;

        @Override
        protected void handleBegin(long lineNumber) {
            fields = new ArrayList<>(fields.size());
            quotedFields = new BitSet(0);
            inTrailingComment = false;
        }

        @Override
        protected void handleField(int fieldIndex, char[] buffer, int offset, int length, boolean quoted) {
            if (inTrailingComment) {
                return;
            }
            String field = new String(buffer, offset, length);
            if (quoted) {
                quotedFields.set(fieldIndex);
            } else if (!comment.isEmpty() && field.contains(comment)) {
                inTrailingComment = true;
                field = field.substring(0, field.indexOf(comment)).stripTrailing();
            }
            fields.add(hasEscapeCharacter() ? restoreEscapes(field, quoted) : field);
        }

        private String restoreEscapes(String field, boolean quoted) {
            // DuckDB would fail on a doubled quote, and would drop a single escape character.
            if (quoted && (field.contains(quote) || field.contains(escape))) {
                throw createException();
            }
            String prefix = quoted ? "" : escape;
            return field.replace(ESCAPED_ESCAPE, prefix + escape).replace(ESCAPED_QUOTE, prefix + quote);
        }

        @Override
        protected CsvRecord buildRecord() {
            int index = getRecordType() == RecordType.COMMENT ? recordCount : recordCount++;
            return new CsvRecord(index, getStartingLineNumber(), fields.isEmpty() ? List.of("") : fields, quotedFields);
        }

        MalformedRecordException createException() {
            return new MalformedRecordException(getStartingLineNumber());
        }
    }
}
