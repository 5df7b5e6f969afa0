package dev.adaptivequery.api.validation;

/**
 * A validation error of one field.
 *
 * @param field a path such as {@code spec.tables[0].name}
 */
public record FieldError(String field, String message) {
    private static final String REQUIRED_MESSAGE = "is required";

    public static FieldError ofMissingField(String field) {
        return new FieldError(field, REQUIRED_MESSAGE);
    }

    public boolean isMissingField() {
        return message.equals(REQUIRED_MESSAGE);
    }

    @Override
    public String toString() {
        return field + ": " + message;
    }
}
