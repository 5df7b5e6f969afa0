package dev.adaptivequery.connector.committer;

import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.TableFormat;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The validated {@code output.options}: an allow-list of DuckDB's {@code COPY} options, none of which can name a file.
 * The committer needs them for file extensions, and rejects invalid ones before any executor starts.
 */
public final class WriterOptions {
    private static final String COMPRESSION = "compression";
    private static final String UNCOMPRESSED = "uncompressed";
    private static final Map<String, String> ALIASES =
            Map.of("sep", "delim", "delimiter", "delim", "nullvalue", "nullstr", "codec", COMPRESSION);

    private static final Map<String, String> CSV_DEFAULTS =
            Map.of("delim", ",", "quote", "\"", "escape", "\"", "nullstr", "", "header", "true");

    private final TableFormat format;
    private final SortedMap<String, String> options = new TreeMap<>();

    /** @throws QueryFailure if an option is not on the format's allow-list */
    public WriterOptions(OutputTarget target) {
        format = target.format();
        target.options().forEach(this::addOption);
        String requestedCodec =
                options.getOrDefault(COMPRESSION, getCodecs().getFirst()).toLowerCase(Locale.ROOT);
        String codec = requestedCodec.equals("none") ? UNCOMPRESSED : requestedCodec;
        if (!getCodecs().contains(codec)) {
            throw createOptionsError("compression " + requestedCodec + " is not available for " + getFormatName()
                    + ". Use one of " + getCodecs());
        }
        // DuckDB writes "lz4" as LZ4_RAW, which Spark reads.
        options.put(COMPRESSION, codec);
    }

    static void validate(OutputTarget target) {
        WriterOptions _ = new WriterOptions(target);
    }

    private void addOption(String requestedName, String value) {
        String lowerCase = requestedName.toLowerCase(Locale.ROOT);
        String name = ALIASES.getOrDefault(lowerCase, lowerCase);
        if (!getAllowedOptions().contains(name)) {
            throw createOptionsError(requestedName + " is not an option for " + getFormatName() + ". The options are "
                    + getAllowedOptions());
        }
        if (options.put(name, value) != null) {
            throw createOptionsError(name + " is given twice");
        }
    }

    private List<String> getAllowedOptions() {
        return switch (format) {
            case PARQUET -> List.of(COMPRESSION, "compression_level", "row_group_size");
            case CSV ->
                List.of(COMPRESSION, "dateformat", "delim", "escape", "header", "nullstr", "quote", "timestampformat");
            case JSON -> List.of(COMPRESSION, "dateformat", "timestampformat");
        };
    }

    /** The first codec is the default. */
    private List<String> getCodecs() {
        return switch (format) {
            case PARQUET -> List.of("snappy", "zstd", "gzip", "lz4", UNCOMPRESSED);
            case CSV, JSON -> List.of(UNCOMPRESSED, "gzip", "zstd");
        };
    }

    public String getFormatName() {
        return format.name().toLowerCase(Locale.ROOT);
    }

    /** Returns an extension such as {@code .parquet} or {@code .csv.gz}. */
    public String getFileExtension() {
        Map<String, String> suffixes = format == TableFormat.PARQUET ? Map.of() : Map.of("gzip", ".gz", "zstd", ".zst");
        return "." + getFormatName() + suffixes.getOrDefault(options.get(COMPRESSION), "");
    }

    /** Returns the options by canonical name, always including the compression codec. */
    public SortedMap<String, String> getOptions() {
        return Collections.unmodifiableSortedMap(options);
    }

    /** Returns the options that decide how a text file spells its values, with their defaults. */
    public SortedMap<String, String> getDialect() {
        SortedMap<String, String> dialect = new TreeMap<>();
        if (format == TableFormat.CSV) {
            dialect.putAll(CSV_DEFAULTS);
        }
        if (format != TableFormat.PARQUET) {
            dialect.putAll(options);
        }
        dialect.remove(COMPRESSION);
        dialect.computeIfPresent("header", (_, _) -> Boolean.toString(!isPositional()));
        dialect.computeIfPresent("delim", (_, delimiter) -> delimiter.replace("\\t", "\t"));
        return dialect;
    }

    /** Whether the files do not name their columns, which is the case for CSV without a header. */
    public boolean isPositional() {
        return options.getOrDefault("header", "").matches("(?i)false|f|no|n|0");
    }

    private static QueryFailure createOptionsError(String problem) {
        return QueryFailure.ofSafe(FailureReason.InvalidSpec, "output.options: " + problem + ".");
    }
}
