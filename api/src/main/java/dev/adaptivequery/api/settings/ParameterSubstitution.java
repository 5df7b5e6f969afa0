package dev.adaptivequery.api.settings;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import dev.adaptivequery.api.validation.FieldError;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replaces {@code $name} and <code>${name}</code> in a spec's paths and idempotency key with the parameter's value. */
public final class ParameterSubstitution {
    private static final Pattern REFERENCE = Pattern.compile("\\$(?:\\{([\\w\\p{L}]+)}|([\\w\\p{L}]+))");

    private static final CharMatcher PATH_SYNTAX =
            CharMatcher.anyOf("/\\*?[]{}").or(CharMatcher.javaIsoControl());

    private final JsonNode parameters;
    private final List<FieldError> errors = new ArrayList<>();

    private ParameterSubstitution(JsonNode parameters) {
        this.parameters = parameters;
    }

    /** Changes {@code spec}, which need not be valid, in place. Returns an error for each value that is not allowed. */
    public static List<FieldError> substituteParameters(JsonNode spec) {
        ParameterSubstitution substitution = new ParameterSubstitution(spec.path("parameters"));
        JsonNode tables = spec.path("tables");
        for (int index = 0; index < tables.size(); index++) {
            substitution.substituteField(tables.path(index), "spec.tables[" + index + "]", "path");
        }
        substitution.substituteField(spec.path("output"), "spec.output", "path");
        substitution.substituteField(spec.path("output"), "spec.output", "idempotencyKey");
        return substitution.errors;
    }

    private void substituteField(JsonNode parent, String parentPath, String fieldName) {
        String template = parent.path(fieldName).asText();
        if (!(parent instanceof ObjectNode object) || !template.contains("$")) {
            return;
        }
        String field = parentPath + "." + fieldName;
        boolean isPath = fieldName.equals("path");
        String result = REFERENCE.matcher(template).replaceAll(reference -> {
            Optional<String> value = findValue(reference);
            value.flatMap(text -> findProblem(text, isPath, isInsideBraces(template, reference.start())))
                    .ifPresent(problem ->
                            errors.add(new FieldError(field, "the value of " + reference.group() + " " + problem)));
            return Matcher.quoteReplacement(value.orElse(reference.group()));
        });
        object.put(fieldName, result);
    }

    /** Names are case-insensitive, as they are in the SQL. */
    private Optional<String> findValue(MatchResult reference) {
        String name = reference.group(reference.group(1) == null ? 2 : 1);
        return Optional.ofNullable(parameters.get(name))
                .or(() -> parameters
                        .propertyStream()
                        .filter(parameter -> parameter.getKey().equalsIgnoreCase(name))
                        .map(Map.Entry::getValue)
                        .findFirst())
                .map(ParameterSubstitution::formatValue);
    }

    /** The API server stores 2.0 as 2, so both give the same text. */
    private static String formatValue(JsonNode value) {
        return value.isNumber() ? value.decimalValue().stripTrailingZeros().toPlainString() : value.asText();
    }

    private static boolean isInsideBraces(String template, int index) {
        return template.lastIndexOf('{', index) > template.lastIndexOf('}', index);
    }

    private static Optional<String> findProblem(String value, boolean isPath, boolean insideBraces) {
        // An unset template variable would otherwise select the parent directory, or give every run the same key.
        if (value.isBlank()) {
            return Optional.of("must not be empty");
        }
        // A value with any other character cannot be part of a "." or ".." segment.
        boolean changesStructure = value.equals(".")
                || value.contains("..")
                || PATH_SYNTAX.matchesAnyOf(value)
                || (insideBraces && value.contains(","));
        return isPath && changesStructure
                ? Optional.of(
                        "is \"" + value
                                + "\", but a parameter cannot add '/', '..', a '.' segment, a control character or a glob character to a path")
                : Optional.empty();
    }
}
