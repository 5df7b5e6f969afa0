package dev.adaptivequery.connector.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.Field;
import dev.adaptivequery.types.Json;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.StructType;
import dev.adaptivequery.types.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Validates the {@code columns} that a table declares. */
public final class DeclaredColumns {
    private DeclaredColumns() {}

    /**
     * Replaces each declared type with DuckDB's canonical type, which, unlike the user's text, is safe to embed in SQL.
     */
    static List<Column> resolveTypes(Session session, TableSource source) {
        Set<String> names = new HashSet<>();
        List<Column> columns = new ArrayList<>();
        for (Column column : source.columns()) {
            if (column.name().isEmpty() || !names.add(Column.normalizeName(column.name()))) {
                throw createValidationError(source, column, "must have a unique, non-empty name.");
            }
            String typeText = column.type().toString();
            if (Ascii.toLowerCase(typeText).contains(" collate ")) {
                throw createValidationError(source, column, "cannot have a collation. Use COLLATE in the SQL.");
            }
            String type = Sql.quoteLiteral(new String(Json.write(typeText), UTF_8));
            try {
                columns.add(new Column(
                        column.name(),
                        session.describe("SELECT json_transform('null', " + type + ")")
                                .getFirst()
                                .type()));
            } catch (EngineException _) {
                throw createValidationError(
                        source, column, "has the type " + Sql.quoteLiteral(typeText) + ", which DuckDB does not know.");
            }
        }
        return columns;
    }

    /**
     * Finds one of {@code columns}, or a field nested in one, that the files lack while they have an undeclared one
     * beside it, so that it is probably misspelled.
     *
     * @param stored the columns of the files and partition directories
     */
    static Optional<QueryFailure> findMisspelling(
            TableSource source, List<Column> columns, List<Column> stored, boolean complete) {
        List<String> undeclared = listUndeclared(stored, source.columns());
        String advice = complete
                ? ""
                : " If it occurs only later in the files, declare those too, or set the option sample_size to -1.";
        return columns.stream()
                .flatMap(column -> Column.findByName(stored, column.name())
                        .map(match -> describeMissingFields(column.type(), match.type()))
                        .orElseGet(() -> describeMissing("", undeclared))
                        .map(problem -> createValidationError(source, column, problem + advice)))
                .findFirst();
    }

    private static Stream<String> describeMissingFields(Type declared, Type stored) {
        if (!(declared instanceof StructType(List<Field> declaredFields)
                && stored instanceof StructType(List<Field> storedFields))) {
            return Streams.zip(
                            declared.getChildren().stream(),
                            stored.getChildren().stream(),
                            DeclaredColumns::describeMissingFields)
                    .flatMap(problems -> problems);
        }
        List<Column> declaredColumns = toColumns(declaredFields);
        List<Column> storedColumns = toColumns(storedFields);
        return declaredColumns.stream()
                .flatMap(field -> Column.findByName(storedColumns, field.name())
                        .map(match -> describeMissingFields(field.type(), match.type()))
                        .orElseGet(() -> describeMissing(
                                "has the field " + field.toSql() + ", which ",
                                listUndeclared(storedColumns, declaredColumns))));
    }

    private static Stream<String> describeMissing(String subject, List<String> undeclared) {
        return undeclared.isEmpty()
                ? Stream.empty()
                : Stream.of(subject + "is in none of its files. They have " + String.join(", ", undeclared) + ".");
    }

    private static List<String> listUndeclared(List<Column> stored, List<Column> declared) {
        return stored.stream()
                .map(Column::name)
                .filter(name -> Column.findByName(declared, name).isEmpty())
                .toList();
    }

    private static List<Column> toColumns(List<Field> fields) {
        return fields.stream()
                .map(field -> new Column(field.name(), field.type()))
                .toList();
    }

    private static QueryFailure createValidationError(TableSource source, Column column, String problem) {
        return QueryFailure.ofSafe(
                FailureReason.InvalidSpec,
                "The declared column " + column.toSql() + " of table " + source.name() + " " + problem);
    }
}
