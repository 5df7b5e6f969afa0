package dev.adaptivequery.connector.files.text;

/**
 * How much of a file was sampled.
 *
 * @param rowCount the number of rows in the sample, without any header
 * @param storedByteCount an offset in the stored file before which all of those rows end
 * @param complete whether the sample is the entire file
 */
public record SampleSize(long rowCount, long characterCount, long storedByteCount, boolean complete) {
    private static final int MIN_ROW_COUNT = 20;

    /** Whether a sampler that was asked for {@code minCharacterCount} characters may stop. */
    public static boolean isSufficient(long rowCount, long characterCount, long minCharacterCount) {
        return rowCount >= MIN_ROW_COUNT && characterCount >= minCharacterCount;
    }

    double getAverageRowLength() {
        return (double) Math.max(1, characterCount) / Math.max(1, rowCount);
    }

    /** @param textBytes the size of the whole file's text */
    long estimateRowCount(long textBytes) {
        return Math.max(Math.max(1, rowCount), complete ? 0 : (long) (textBytes / getAverageRowLength()));
    }
}
