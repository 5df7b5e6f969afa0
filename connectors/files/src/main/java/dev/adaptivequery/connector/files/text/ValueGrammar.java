package dev.adaptivequery.connector.files.text;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.adaptivequery.connector.files.ReaderOptions;
import dev.adaptivequery.types.PrimitiveType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The notations in which a table's files may write numbers and dates, in order of preference, with compiled patterns. */
public final class ValueGrammar {
    private final Map<NumberSyntax, Pattern> numberPatterns;
    private final Map<TemporalFormat, Pattern> temporalPatterns;
    private final ValueProfile emptyProfile;

    private ValueGrammar(List<NumberSyntax> numberSyntaxes, List<TemporalFormat> temporalFormats) {
        numberPatterns = Maps.toMap(numberSyntaxes, syntax -> Pattern.compile(syntax.toRegex()));
        temporalPatterns = Maps.toMap(temporalFormats, format -> Pattern.compile(format.toRegex()));
        emptyProfile =
                new ValueProfile(Set.of(), Maps.toMap(numberSyntaxes, _ -> NumberProfile.EMPTY), temporalFormats);
    }

    /** Allows the notations of any locale, unless {@code options} select one. */
    public static ValueGrammar forCsv(ReaderOptions options) {
        List<TemporalFormat> temporalFormats = new ArrayList<>(TemporalFormat.listConfigured(options));
        if (options.get("dateformat").isEmpty()) {
            temporalFormats.addAll(TemporalFormat.listLocalized());
        }
        return new ValueGrammar(NumberSyntax.listCandidates(options), List.copyOf(temporalFormats));
    }

    public static ValueGrammar forJson(ReaderOptions options) {
        return new ValueGrammar(List.of(NumberSyntax.PLAIN), TemporalFormat.listConfigured(options));
    }

    /** Returns the profile of a column without values. */
    public ValueProfile getEmptyProfile() {
        return emptyProfile;
    }

    boolean isNumber(String text, NumberSyntax syntax) {
        return requireNonNull(numberPatterns.get(syntax)).matcher(text).matches();
    }

    boolean isNumberInAnySyntax(String text) {
        return numberPatterns.keySet().stream().anyMatch(syntax -> isNumber(text, syntax));
    }

    /** Returns null if {@code text} does not match {@code format}. */
    @Nullable
    PrimitiveType findTemporalType(String text, TemporalFormat format) {
        Matcher matcher = requireNonNull(temporalPatterns.get(format)).matcher(text);
        return matcher.matches() ? format.getValueType(matcher) : null;
    }
}
