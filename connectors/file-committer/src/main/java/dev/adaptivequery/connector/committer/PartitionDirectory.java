package dev.adaptivequery.connector.committer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One {@code column=value} level of a Hive-style path. */
public record PartitionDirectory(String column, @Nullable String value) {
    public static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";
    /**
     * The characters that Hive escapes on any platform, except the space, so that Spark writes the same directory name.
     */
    private static final String RESERVED_CHARACTERS = "\"#%'*/:=?\\{[]^\u007f";

    /** @param encodedValue as the name spells it, which distinguishes {@code NULL} from the text {@code %4EULL} */
    public record ParsedName(String column, String encodedValue) {
        /** Returns null for Hive's default partition. */
        public @Nullable String decodeValue() {
            return encodedValue.equals(NULL_VALUE) ? null : unescape(encodedValue);
        }
    }

    /** Splits one directory name at its first equals sign. Returns empty if it is not {@code column=value}. */
    public static Optional<ParsedName> parseName(String directoryName) {
        int separatorIndex = directoryName.indexOf('=');
        return separatorIndex <= 0
                ? Optional.empty()
                : Optional.of(new ParsedName(
                        unescape(directoryName.substring(0, separatorIndex)),
                        directoryName.substring(separatorIndex + 1)));
    }

    /**
     * Parses the directories of a path such as {@code year=2026/month=1/}. Returns empty if any of them is not a
     * partition directory.
     */
    public static Optional<List<PartitionDirectory>> parsePath(String path) {
        List<PartitionDirectory> directories = new ArrayList<>();
        for (int start = 0, end; (end = path.indexOf('/', start)) >= 0; start = end + 1) {
            Optional<ParsedName> name = parseName(path.substring(start, end));
            if (name.isEmpty()) {
                return Optional.empty();
            }
            directories.add(
                    new PartitionDirectory(name.get().column(), name.get().decodeValue()));
        }
        return Optional.of(directories);
    }

    /** Returns the lower-case column names of {@link #parsePath}. */
    public static Optional<List<String>> parseColumnNames(String path) {
        return parsePath(path)
                .map(directories -> directories.stream()
                        .map(directory -> directory.normalizeColumn().column())
                        .toList());
    }

    public static String formatPath(List<PartitionDirectory> directories) {
        return directories.stream()
                .map(directory -> directory.formatName() + "/")
                .collect(joining());
    }

    public String formatName() {
        if (value == null) {
            return escape(column) + "=" + NULL_VALUE;
        }
        // Escaping the first character keeps readers from parsing the value as NULL.
        boolean isNullLiteral = value.equals(NULL_VALUE) || value.equalsIgnoreCase("null");
        return escape(column) + "="
                + (isNullLiteral ? percentEncode(value.charAt(0)) + value.substring(1) : escape(value));
    }

    /** Column names are case-insensitive, as in SQL. */
    public PartitionDirectory normalizeColumn() {
        return new PartitionDirectory(column.toLowerCase(Locale.ROOT), value);
    }

    private static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        text.chars()
                .forEach(codeUnit -> escaped.append(
                        codeUnit < ' ' || RESERVED_CHARACTERS.indexOf(codeUnit) >= 0
                                ? percentEncode(codeUnit)
                                : String.valueOf((char) codeUnit)));
        return escaped.toString();
    }

    private static String percentEncode(int asciiCode) {
        return "%%%02X".formatted(asciiCode);
    }

    public static String unescape(String text) {
        return text.contains("%")
                ? URLDecoder.decode(
                        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8)
                : text;
    }
}
