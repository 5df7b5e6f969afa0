package dev.adaptivequery.connector.parquet.writer;

import java.util.Arrays;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A footer's {@code created_by}, such as {@code parquet-mr version 1.8.3 (build aef7230)}. */
public record WriterVersion(String createdBy) {
    private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");

    /** Whether the file comes from the Java library, which Spark, Hive and Trino use. */
    public boolean isParquetMr() {
        return createdBy.startsWith("parquet-mr");
    }

    /** Whether a chunk's size may omit the header of its dictionary page (PARQUET-816). */
    public boolean understatesChunkSizes() {
        return createdBy.equals("parquet-mr")
                || (createdBy.startsWith("parquet-mr version ") && isBefore(createdBy, 1, 2, 9));
    }

    /** Whether the statistics of decimals in byte arrays may be misordered (PARQUET-1655, fixed in Arrow 4). */
    public boolean misordersBinaryDecimals() {
        return createdBy.startsWith("parquet-cpp version");
    }

    /** Whether the headers of data pages may have a min and max of their own. */
    public boolean mayWritePageStatistics() {
        return !createdBy.startsWith("DuckDB")
                && (!createdBy.startsWith("parquet-mr version ") || isBefore(createdBy, 1, 11));
    }

    /** Whether an INT96 value is a local date and time, not an instant. */
    public boolean writesLocalInt96() {
        return createdBy.startsWith("impala") || createdBy.startsWith("DuckDB");
    }

    /** Compares the first numbers in {@code text} with {@code version}. */
    static boolean isBefore(String text, int... version) {
        int[] numbers = NUMBER.matcher(text)
                .results()
                .limit(version.length)
                .map(MatchResult::group)
                .mapToInt(Integer::parseInt)
                .toArray();
        return Arrays.compare(numbers, version) < 0;
    }
}
