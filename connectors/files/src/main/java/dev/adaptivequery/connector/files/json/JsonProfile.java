package dev.adaptivequery.connector.files.json;

import static dev.adaptivequery.types.PrimitiveType.DOUBLE;
import static dev.adaptivequery.types.PrimitiveType.JSON;
import static dev.adaptivequery.types.PrimitiveType.NULL;
import static dev.adaptivequery.types.PrimitiveType.VARCHAR;
import static java.util.Objects.requireNonNull;

import dev.adaptivequery.connector.files.text.ValueProfile;
import dev.adaptivequery.types.Field;
import dev.adaptivequery.types.ListType;
import dev.adaptivequery.types.MapType;
import dev.adaptivequery.types.StructType;
import dev.adaptivequery.types.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A summary of the sampled JSON values at one path.
 *
 * @param elements the elements of all arrays, or null if no value is an array
 * @param members the members of all objects, or null if no value is an object
 */
record JsonProfile(
        ValueProfile scalars,
        @Nullable JsonProfile elements,
        @Nullable Members members) {
    /** Objects with this many distinct keys are maps, if their values have one type. */
    private static final int MIN_MAP_KEY_COUNT = 200;

    /** Objects that each have less than one in this many of the distinct keys are maps. */
    private static final int MIN_MAP_SPARSITY = 10;

    /**
     * @param byName by normalized name, in order of first appearance
     * @param maxSize the largest number of members in one object
     * @param truncated whether there were too many keys to track, so that the last member stands for all others
     */
    record Members(SequencedMap<String, Member> byName, int maxSize, boolean truncated) {
        static final Members EMPTY = new Members(Collections.emptyNavigableMap(), 0, false);

        Members merge(Members other) {
            SequencedMap<String, Member> merged = new LinkedHashMap<>(byName);
            other.byName.forEach((name, member) -> merged.merge(name, member, Member::merge));
            return new Members(merged, Math.max(maxSize, other.maxSize), truncated || other.truncated);
        }

        /** Returns the profile of all members' values, or empty if there are no members. */
        Optional<JsonProfile> mergeValues() {
            return byName.values().stream().map(Member::values).distinct().reduce(JsonProfile::merge);
        }

        List<Field> inferFields(int maxDepth) {
            List<Field> fields = new ArrayList<>();
            byName.values()
                    .forEach(member -> fields.add(new Field(member.getName(), member.values.inferType(maxDepth - 1))));
            return fields;
        }
    }

    /**
     * The keys that differ only in case, which SQL cannot tell apart.
     *
     * @param keys in order of first appearance
     * @param repeated whether one object has more than one of them
     */
    record Member(List<String> keys, boolean repeated, JsonProfile values) {
        /** Returns the name of the column or field. The empty key, which SQL does not allow, gets DuckDB's name for it. */
        static String toName(String key) {
            return key.isEmpty() ? "C0" : key;
        }

        String getName() {
            return toName(keys.getFirst());
        }

        Member merge(Member other) {
            return equals(other)
                    ? this
                    : new Member(
                            Stream.concat(keys.stream(), other.keys.stream())
                                    .distinct()
                                    .toList(),
                            repeated || other.repeated,
                            values.merge(other.values));
        }
    }

    JsonProfile merge(JsonProfile other) {
        return new JsonProfile(
                scalars.merge(other.scalars),
                mergeNullable(elements, other.elements, JsonProfile::merge),
                mergeNullable(members, other.members, Members::merge));
    }

    private static <T> @Nullable T mergeNullable(@Nullable T first, @Nullable T second, BinaryOperator<T> merger) {
        return first == null ? second : second == null ? first : merger.apply(first, second);
    }

    /** Returns JSON for a mixture of scalars, arrays and objects, and for arrays and objects below {@code maxDepth} levels. */
    Type inferType(int maxDepth) {
        Type scalarType = ValueProfile.inferType(List.of(scalars));
        if (elements == null && members == null) {
            return scalarType;
        }
        if (scalarType != NULL || maxDepth <= 0 || (elements != null && members != null)) {
            return JSON;
        }
        return elements != null
                ? new ListType(elements.inferType(maxDepth - 1))
                : inferObjectType(requireNonNull(members), maxDepth);
    }

    private static Type inferObjectType(Members members, int maxDepth) {
        List<Field> fields = members.inferFields(maxDepth);
        boolean uniform = fields.size() >= MIN_MAP_KEY_COUNT
                && fields.stream()
                                .map(Field::type)
                                .filter(type -> type != NULL)
                                .map(type -> type.isNested() ? type.getClass() : type.isNumeric() ? DOUBLE : type)
                                .distinct()
                                .count()
                        <= 1;
        if (fields.isEmpty() || members.truncated || uniform || fields.size() > MIN_MAP_SPARSITY * members.maxSize) {
            return new MapType(
                    VARCHAR,
                    members.mergeValues()
                            .map(values -> values.inferType(maxDepth - 1))
                            .orElse(JSON));
        }
        return new StructType(fields);
    }
}
