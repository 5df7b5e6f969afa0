package dev.adaptivequery.api.settings;

import dev.adaptivequery.api.validation.InvalidSpecException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The SET and RESET statements that precede a query.
 *
 * @param sql the text with those statements replaced by spaces, so that an error's line and column stay correct
 */
record SetStatements(String sql, SettingOverrides overrides) {
    private static final Pattern WHITESPACE_OR_COMMENT =
            Pattern.compile("[\\s\\uFEFF]++|--[^\\n]*+|/\\*.*?\\*/", Pattern.DOTALL);
    private static final Pattern KEYWORD = Pattern.compile("(?i)(RE)?SET\\b");
    private static final String KEY = "[`\"]?(?<key>[\\w.]++)[`\"]?";
    private static final String VALUE = "(?:'(?<single>[^'\\n]*+)'|\"(?<double>[^\"\\n]*+)\"|(?<bare>[^;\\r\\n]*?))";
    /** A statement ends at a semicolon or, because users often omit it, at the end of the line. */
    private static final String STATEMENT_END = "(?<!\\h)\\h*+(?:;|(?=--|\\R|\\z))";

    private static final Pattern SET = Pattern.compile(
            "(?i)SET\\s++(?:TIME\\s++ZONE\\s|" + KEY + "\\s*+(?:=|TO\\s))\\s*+" + VALUE + STATEMENT_END);
    private static final Pattern RESET = Pattern.compile("(?i)RESET(?:\\h++" + KEY + ")?" + STATEMENT_END);
    /**
     * SET can change only planning settings. The output and the pods stay in the manifest, where a reviewer or an
     * admission policy sees them.
     */
    private static final Pattern SETTABLE_FIELDS =
            Pattern.compile("adaptive[.].*|shufflePartitions|maxPartitionBytes|timeZone");

    static SetStatements parse(String text) {
        StringBuilder sql = new StringBuilder(text);
        SettingOverrides overrides = new SettingOverrides();
        int lineNumber = 1;
        int countedOffset = 0;
        for (int start = skipWhitespaceAndComments(text, 0);
                createMatcher(KEYWORD, text, start).lookingAt(); ) {
            lineNumber += (int) text.substring(countedOffset, start)
                    .chars()
                    .filter(c -> c == '\n')
                    .count();
            countedOffset = start;
            int end = applyStatement(text, start, "spec.sql, line " + lineNumber, overrides);
            for (int index = start; index < end; index++) {
                if (text.charAt(index) != '\n') {
                    sql.setCharAt(index, ' ');
                }
            }
            start = skipWhitespaceAndComments(text, end);
        }
        return new SetStatements(sql.toString(), overrides);
    }

    /** Returns the offset of the statement's end. */
    private static int applyStatement(String text, int start, String source, SettingOverrides overrides) {
        Matcher reset = createMatcher(RESET, text, start);
        if (reset.lookingAt()) {
            if (reset.group("key") == null) {
                overrides.resetAll();
            } else {
                checkKnown(reset.group("key"), source);
                overrides.reset(source, reset.group("key"));
            }
            return reset.end();
        }
        Matcher set = createMatcher(SET, text, start);
        if (!set.lookingAt()) {
            throw new InvalidSpecException(source, "expected SET key = value; or RESET key;");
        }
        String key = Objects.requireNonNullElse(set.group("key"), "timeZone");
        checkKnown(key, source);
        String field = SettingKeys.FIELDS.get(key);
        if (field != null && !SETTABLE_FIELDS.matcher(field).matches()) {
            throw new InvalidSpecException(source, "SET cannot change " + key + "; put it in the manifest");
        }
        String value = Stream.of("single", "double", "bare")
                .map(set::group)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
        overrides.set(source, key, value);
        return set.end();
    }

    private static void checkKnown(String key, String source) {
        if (!SettingKeys.FIELDS.containsKey(key) && !SettingKeys.IGNORED.containsKey(key)) {
            throw new InvalidSpecException(
                    source, SettingKeys.describeUnknownKey(key, SETTABLE_FIELDS.asMatchPredicate()));
        }
    }

    private static int skipWhitespaceAndComments(String text, int offset) {
        Matcher matcher = createMatcher(WHITESPACE_OR_COMMENT, text, offset);
        while (matcher.lookingAt()) {
            matcher.region(matcher.end(), text.length());
        }
        return matcher.regionStart();
    }

    private static Matcher createMatcher(Pattern pattern, String text, int start) {
        return pattern.matcher(text).region(start, text.length());
    }
}
