package dev.adaptivequery.analyzer.statement;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A range of the user's SQL with edits applied, which maps DuckDB's positions back to the user's text. */
final class EditedSql {
    private final int start;
    private final List<Edit> appliedEdits = new ArrayList<>();
    private final String text;
    private final byte[] bytes;

    /** Replaces the characters from {@code start} to {@code end}, exclusive, of the user's text. */
    record Edit(int start, int end, String replacement) {
        static Edit insertAt(int offset, String text) {
            return new Edit(offset, offset, text);
        }
    }

    /** Ignores the edits outside the range, and those inside text that another edit replaces. */
    EditedSql(String sql, int start, int end, List<Edit> edits) {
        this.start = start;
        StringBuilder edited = new StringBuilder();
        int offset = start;
        for (Edit edit : edits.stream()
                .sorted(Comparator.comparingInt(Edit::start).thenComparingInt(Edit::end))
                .toList()) {
            if (edit.start() >= offset && edit.end() <= end) {
                edited.append(sql, offset, edit.start()).append(edit.replacement());
                offset = edit.end();
                appliedEdits.add(edit);
            }
        }
        this.text = edited.append(sql, offset, end).toString();
        this.bytes = text.getBytes(UTF_8);
    }

    String getText() {
        return text;
    }

    /** Converts a byte position in the edited text to a character offset in the user's; -1 if it is out of range. */
    int toSourceOffset(long bytePosition) {
        if (bytePosition < 0 || bytePosition > bytes.length) {
            return -1;
        }
        int offset = start
                + (bytes.length == text.length()
                        ? (int) bytePosition
                        : new String(bytes, 0, (int) bytePosition, UTF_8).length());
        for (Edit edit : appliedEdits) {
            if (offset < edit.start() + edit.replacement().length()) {
                return Math.min(offset, edit.start());
            }
            offset += edit.end() - edit.start() - edit.replacement().length();
        }
        return offset;
    }
}
