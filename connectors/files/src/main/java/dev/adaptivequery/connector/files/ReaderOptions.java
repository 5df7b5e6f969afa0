package dev.adaptivequery.connector.files;

import static dev.adaptivequery.types.PrimitiveType.BOOLEAN;
import static dev.adaptivequery.types.PrimitiveType.JSON;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.adaptivequery.connector.spi.TableFormat;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.Sql;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;

/** A table's reader options. Only those that can neither access other files nor drop rows are allowed. */
public record ReaderOptions(Map<String, String> values) {
    private static final Map<String, String> ALIASES = Map.of(
            "sep", "delim",
            "separator", "delim",
            "delimiter", "delim",
            "null", "nullstr",
            "date_format", "dateformat",
            "timestamp_format", "timestampformat",
            "maximum_line_size", "max_line_size");
    private static final String BOOLEAN = "(?i)true|false";
    private static final String INTEGER = "\\d{1,9}";
    private static final String TEXT = "(?s).+";
    private static final String CHARACTER = "\\p{ASCII}?";
    private static final Map<String, String> DIRECTORY_OPTIONS = Map.of(
            "hive_partitioning",
            BOOLEAN,
            "hive_types_autocast",
            BOOLEAN,
            "assume_committed",
            BOOLEAN,
            "union_by_name",
            "(?i)true");
    private static final Map<String, String> PARQUET_OPTIONS =
            Map.of("binary_as_string", BOOLEAN, "can_have_nan", BOOLEAN);

    private static final Map<String, String> TEXT_OPTIONS = Map.of(
            "compression",
            "(?i)auto|none|gzip|zstd",
            "sample_size",
            "-1",
            "parallel",
            BOOLEAN,
            "dateformat",
            TEXT,
            "timestampformat",
            TEXT);
    private static final Map<String, String> CSV_OPTIONS = Map.ofEntries(
            Map.entry("delim", TEXT),
            Map.entry("quote", CHARACTER),
            Map.entry("escape", CHARACTER),
            Map.entry("comment", CHARACTER),
            Map.entry("header", BOOLEAN),
            Map.entry("skip", INTEGER),
            Map.entry("nullstr", "(?s).*"),
            Map.entry("allow_quoted_nulls", BOOLEAN),
            Map.entry("null_padding", BOOLEAN),
            Map.entry("skip_empty_rows", BOOLEAN),
            Map.entry("all_varchar", BOOLEAN),
            Map.entry("normalize_names", BOOLEAN),
            Map.entry("decimal_separator", CHARACTER),
            Map.entry("thousands", CHARACTER),
            Map.entry("max_line_size", INTEGER),
            Map.entry("encoding", "(?i)utf-8|utf-16|latin-1"));
    private static final Map<String, String> JSON_OPTIONS =
            Map.of("maximum_object_size", INTEGER, "maximum_depth", INTEGER);

    static ReaderOptions validate(TableSource source, TableFormat format) {
        Map<String, String> allowed = new TreeMap<>(DIRECTORY_OPTIONS);
        allowed.putAll(format == TableFormat.PARQUET ? PARQUET_OPTIONS : TEXT_OPTIONS);
        allowed.putAll(
                switch (format) {
                    case PARQUET -> Map.of();
                    case CSV -> CSV_OPTIONS;
                    case JSON -> JSON_OPTIONS;
                });
        Map<String, String> values = new TreeMap<>();
        source.options().forEach((originalName, value) -> {
            String lowerCaseName = originalName.toLowerCase(Locale.ROOT);
            String name = ALIASES.getOrDefault(lowerCaseName, lowerCaseName);
            String pattern = allowed.get(name);
            if (pattern == null) {
                throw createValidationError(
                        source,
                        originalName,
                        "is not one of those for " + format + " files: " + String.join(", ", allowed.keySet()));
            }
            if (!value.matches(pattern)) {
                throw createValidationError(
                        source,
                        originalName,
                        "must be " + describePattern(pattern) + ", not " + Sql.quoteLiteral(value));
            }
            if (values.put(name, value) != null) {
                throw createValidationError(source, name, "is given twice");
            }
        });
        return new ReaderOptions(values);
    }

    private static String describePattern(String pattern) {
        return switch (pattern) {
            case INTEGER -> "a non-negative integer";
            case TEXT -> "non-empty text";
            case CHARACTER -> "one ASCII character";
            default -> pattern.replace("(?i)", "").replace("|", " or ");
        };
    }

    private static QueryFailure createValidationError(TableSource source, String option, String problem) {
        return QueryFailure.ofSafe(
                FailureReason.InvalidSpec, "The option " + option + " of table " + source.name() + " " + problem + ".");
    }

    public Optional<String> get(String name) {
        return Optional.ofNullable(values.get(name));
    }

    public boolean isEnabled(String name) {
        return "true".equalsIgnoreCase(values.get(name));
    }

    public boolean isDisabled(String name) {
        return "false".equalsIgnoreCase(values.get(name));
    }

    public OptionalInt getInt(String name) {
        return get(name).stream().mapToInt(Integer::parseInt).findFirst();
    }

    public Charset getCharset() {
        String encoding = get("encoding").orElse("utf-8");
        return encoding.equalsIgnoreCase("latin-1") ? ISO_8859_1 : Charset.forName(encoding);
    }

    public ReaderOptions withOverrides(Map<String, String> overrides) {
        Map<String, String> changed = new TreeMap<>(values);
        changed.putAll(overrides);
        return new ReaderOptions(changed);
    }

    /** Formats the options in {@code names} that are set as named arguments, each with a leading comma. */
    public String toSqlArguments(List<String> names) {
        return names.stream()
                .flatMap(name -> get(name).map(value -> ", " + name + " = " + toSqlValue(name, value)).stream())
                .collect(joining());
    }

    /** An option that is a list in the resource arrives as the text of a JSON array. */
    private static String toSqlValue(String name, String value) {
        if (name.equals("nullstr") && value.matches("(?s)\\[\\s*\".*\"\\s*]")) {
            return "from_json(" + Sql.quoteLiteral(value) + ", '[\"VARCHAR\"]')";
        }
        return value.matches(BOOLEAN + "|" + INTEGER) && !name.equals("nullstr") ? value : Sql.quoteLiteral(value);
    }
}
