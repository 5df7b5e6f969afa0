package dev.adaptivequery.connector.files.listing;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.adaptivequery.connector.committer.FileNames;
import dev.adaptivequery.storage.StoredObject;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A path in which {@code * ? [a-z] **} have DuckDB's meaning, and {@code {a,b}} has Hadoop's. */
public record Glob(String text) {
    private static final Pattern TOKEN =
            Pattern.compile("(?<=^|/)\\*\\*(/|$)|\\*+|\\?|\\[!?]?[^]/]*]|\\{[^{}]*,[^{}]*}");

    public boolean hasWildcards() {
        return TOKEN.matcher(text).find();
    }

    /** The literal prefix of every match. */
    String getPrefix() {
        Matcher token = TOKEN.matcher(text);
        return token.find() ? text.substring(0, token.start()) : text;
    }

    /** The deepest directory that contains every match, with its trailing slash. */
    public String getDirectory() {
        String prefix = getPrefix();
        return prefix.substring(0, prefix.lastIndexOf('/') + 1);
    }

    /**
     * Returns the matching files, as DuckDB does. If no data file matches, returns the contents of the matching
     * directories, as Spark does.
     */
    public List<StoredObject> selectFiles(List<StoredObject> objects) {
        List<StoredObject> files = filterByRegex(objects, toRegex(text));
        return files.stream()
                        .anyMatch(file -> file.size() > 0
                                && !FileNames.isHidden(file.location().getFileName())
                                && !FileNames.isUnloadManifest(file.location().getFileName()))
                ? files
                : filterByRegex(objects, toRegex(text) + (text.endsWith("/") ? ".+" : "(/.+)?"));
    }

    public boolean matches(String key) {
        return Pattern.compile(toRegex(text), Pattern.DOTALL).matcher(key).matches();
    }

    private static List<StoredObject> filterByRegex(List<StoredObject> objects, String regex) {
        Predicate<String> matches = Pattern.compile(regex, Pattern.DOTALL).asMatchPredicate();
        return objects.stream()
                .filter(object -> matches.test(object.location().key()))
                .toList();
    }

    private static String toRegex(String glob) {
        StringBuilder regex = new StringBuilder();
        Matcher token = TOKEN.matcher(glob);
        int position = 0;
        while (token.find()) {
            regex.append(Pattern.quote(glob.substring(position, token.start())));
            String wildcard = token.group();
            regex.append(
                    switch (wildcard.charAt(0)) {
                        case '?' -> "[^/]";
                        case '[' -> toCharacterClass(wildcard.substring(1, wildcard.length() - 1));
                        case '{' ->
                            Splitter.on(',')
                                    .splitToStream(wildcard.substring(1, wildcard.length() - 1))
                                    .map(Glob::toRegex)
                                    .collect(joining("|", "(?:", ")"));
                        default -> token.group(1) == null ? "[^/]*" : wildcard.endsWith("/") ? "(?:.*/)?" : ".+";
                    });
            position = token.end();
        }
        return regex.append(Pattern.quote(glob.substring(position))).toString();
    }

    private static String toCharacterClass(String members) {
        boolean negated = members.startsWith("!");
        int[] codePoints = members.substring(negated ? 1 : 0).codePoints().toArray();
        StringBuilder regex = new StringBuilder(negated ? "(?!/)[^" : "(?!/)[");
        int index = 0;
        while (index < codePoints.length) {
            boolean range = index + 2 < codePoints.length && codePoints[index + 1] == '-';
            int last = codePoints[range ? index + 2 : index];
            if (codePoints[index] <= last) {
                regex.append("\\x{%x}-\\x{%x}".formatted(codePoints[index], last));
            }
            index += range ? 3 : 1;
        }
        // The lookahead excludes the slash, which only keeps the character class from being empty.
        return regex.append("/]").toString();
    }
}
