package dev.adaptivequery.connector.files.json;

import static dev.adaptivequery.types.PrimitiveType.JSON;
import static dev.adaptivequery.types.PrimitiveType.VARIANT;
import static java.util.Objects.requireNonNullElse;
import static java.util.function.Predicate.not;

import dev.adaptivequery.connector.files.ReaderOptions;
import dev.adaptivequery.connector.files.json.JsonMapping.ArrayMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.FieldMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.MapMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.ObjectMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.RawMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.ScalarMapping;
import dev.adaptivequery.connector.files.text.ValueGrammar;
import dev.adaptivequery.connector.files.text.ValueProfile;
import dev.adaptivequery.types.ArrayType;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.DecimalType;
import dev.adaptivequery.types.EnumType;
import dev.adaptivequery.types.Field;
import dev.adaptivequery.types.ListType;
import dev.adaptivequery.types.MapType;
import dev.adaptivequery.types.OpaqueType;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.StructType;
import dev.adaptivequery.types.TupleType;
import dev.adaptivequery.types.Type;
import dev.adaptivequery.types.UnionType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creates the mapping from sampled JSON values to inferred or declared types. */
record JsonMappingFactory(ValueGrammar grammar, ReaderOptions options, boolean declared) {
    /** @param closed see {@link JsonMapping.ObjectMapping} */
    ObjectMapping createObjectMapping(List<Field> fields, JsonProfile.Members members, boolean closed) {
        return new ObjectMapping(
                fields.stream()
                        .map(field ->
                                createFieldMapping(field, members.byName().get(Column.normalizeName(field.name()))))
                        .toList(),
                closed);
    }

    private FieldMapping createFieldMapping(Field field, JsonProfile.@Nullable Member member) {
        String name = field.name();
        if (member == null) {
            return new FieldMapping(name, List.of(name), List.of(), createMapping(field.type(), null));
        }
        JsonMapping value = createMapping(field.type(), member.values());
        if (declared
                && member.repeated()
                && member.keys().size() > 1
                && member.keys().contains(name)) {
            // Keys in the same object are distinct fields, of which the declared spelling selects one.
            return new FieldMapping(
                    name,
                    List.of(name),
                    member.keys().stream().filter(not(name::equals)).toList(),
                    value);
        }
        return new FieldMapping(name, member.keys(), List.of(), value);
    }

    private JsonMapping createMapping(Type type, @Nullable JsonProfile profile) {
        JsonProfile elements = profile == null ? null : profile.elements();
        JsonProfile.Members members =
                requireNonNullElse(profile == null ? null : profile.members(), JsonProfile.Members.EMPTY);
        ValueProfile scalars = profile == null ? grammar.getEmptyProfile() : profile.scalars();
        return switch (type) {
            case PrimitiveType primitive when primitive == JSON || primitive == VARIANT -> new RawMapping(type);
            case TupleType _, UnionType _, OpaqueType _ -> new RawMapping(type);
            case PrimitiveType _, DecimalType _, EnumType _ ->
                new ScalarMapping(scalars.createParser(type, declared, options));
            case ListType(Type element) -> new ArrayMapping(createMapping(element, elements));
            case ArrayType(Type element, int _) -> new ArrayMapping(createMapping(element, elements));
            case MapType(Type key, Type value) ->
                new MapMapping(
                        grammar.getEmptyProfile().createParser(key, declared, options),
                        createMapping(value, members.mergeValues().orElse(null)));
            case StructType(List<Field> fields) -> createObjectMapping(fields, members, !declared);
        };
    }
}
