package dev.adaptivequery.types;

import static java.util.stream.Collectors.toUnmodifiableMap;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A recursive-descent parser for the type text of DuckDB's {@code DESCRIBE}. */
final class TypeParser {
    private static final Map<String, Type> PRIMITIVES =
            Arrays.stream(PrimitiveType.values()).collect(toUnmodifiableMap(Type::toString, type -> type));

    private final String text;
    private int position;

    private TypeParser(String text) {
        this.text = text;
    }

    static Type parseType(String text) {
        Type primitive = PRIMITIVES.get(text);
        if (primitive != null) {
            return primitive;
        }
        try {
            Type type = new TypeParser(text).readType();
            return type.toString().equals(text) ? type : new OpaqueType(text);
        } catch (IllegalArgumentException _) {
            return new OpaqueType(text);
        }
    }

    private Type readType() {
        Type type = readElementType();
        while (acceptToken("[")) {
            type = acceptToken("]") ? new ListType(type) : new ArrayType(type, Integer.parseInt(readUntil(']')));
        }
        return type;
    }

    private Type readElementType() {
        if (acceptToken("DECIMAL(")) {
            return new DecimalType(Integer.parseInt(readUntil(',')), Integer.parseInt(readUntil(')')));
        }
        if (acceptToken("STRUCT(")) {
            return new StructType(readList(this::readField));
        }
        if (acceptToken("UNION(")) {
            return new UnionType(readList(this::readField));
        }
        if (acceptToken("TUPLE(")) {
            return new TupleType(readList(this::readType));
        }
        if (acceptToken("ENUM(")) {
            return new EnumType(readList(() -> readQuoted('\'')));
        }
        if (acceptToken("MAP(")) {
            List<Type> types = readList(this::readType);
            return new MapType(types.getFirst(), types.getLast());
        }
        String name = readTypeName();
        return switch (name) {
            case "STRUCT" -> StructType.EMPTY;
            case "TUPLE" -> TupleType.EMPTY;
            default -> PRIMITIVES.getOrDefault(name, new OpaqueType(name));
        };
    }

    /** Reads a name with its parenthesized parameters, if it has any. */
    private String readTypeName() {
        int start = position;
        int depth = 0;
        while (position < text.length()) {
            char next = text.charAt(position);
            if (depth == 0 && (next == ',' || next == ')' || next == '[')) {
                break;
            }
            if (next == '"' || next == '\'') {
                readQuoted(next);
            } else {
                depth += next == '(' ? 1 : next == ')' ? -1 : 0;
                position++;
            }
        }
        return text.substring(start, position);
    }

    private Field readField() {
        if (!text.startsWith("\"", position)) {
            return new Field(readUntil(' '), readType());
        }
        String name = readQuoted('"');
        expectToken(" ");
        return new Field(name, readType());
    }

    /** Reads comma-separated items and the closing parenthesis. */
    private <T> List<T> readList(Supplier<T> itemReader) {
        List<T> items = new ArrayList<>();
        do {
            items.add(itemReader.get());
        } while (acceptToken(", "));
        expectToken(")");
        return items;
    }

    private String readQuoted(char quote) {
        String token = String.valueOf(quote);
        expectToken(token);
        StringBuilder content = new StringBuilder(readUntil(quote));
        while (acceptToken(token)) {
            content.append(quote).append(readUntil(quote));
        }
        return content.toString();
    }

    /** Returns the text before the next {@code delimiter}, and consumes both. */
    private String readUntil(char delimiter) {
        int end = text.indexOf(delimiter, position);
        if (end < 0) {
            throw new IllegalArgumentException("Expected '" + delimiter + "' after position " + position);
        }
        String token = text.substring(position, end);
        position = end + 1;
        return token;
    }

    private void expectToken(String token) {
        if (!acceptToken(token)) {
            throw new IllegalArgumentException("Expected '" + token + "' at position " + position);
        }
    }

    private boolean acceptToken(String token) {
        boolean found = text.startsWith(token, position);
        if (found) {
            position += token.length();
        }
        return found;
    }
}
