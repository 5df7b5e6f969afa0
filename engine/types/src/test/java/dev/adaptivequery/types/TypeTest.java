package dev.adaptivequery.types;

import static dev.adaptivequery.types.PrimitiveType.BIGINT;
import static dev.adaptivequery.types.PrimitiveType.HUGEINT;
import static dev.adaptivequery.types.PrimitiveType.INTEGER;
import static dev.adaptivequery.types.PrimitiveType.TIMETZ;
import static dev.adaptivequery.types.PrimitiveType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TypeTest {
    @Test
    void parsesNestedTypesAndQuotedNames() {
        assertThat(Type.parse("STRUCT(\"a \"\"b\"\", c\" MAP(VARCHAR, DECIMAL(9,2)[3][]), e ENUM('x'')', 'y'))"))
                .isEqualTo(new StructType(List.of(
                        new Field(
                                "a \"b\", c",
                                new MapType(VARCHAR, new ListType(new ArrayType(new DecimalType(9, 2), 3)))),
                        new Field("e", new EnumType(List.of("x')", "y"))))));
        assertThat(Type.parse("TUPLE(TIME WITH TIME ZONE, GEOMETRY('a,b'), STRUCT)")
                        .getChildren())
                .containsExactly(TIMETZ, new OpaqueType("GEOMETRY('a,b')"), StructType.EMPTY);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "int", "DECIMAL(12, 2)", "STRUCT(a", "INTEGER[x]", "MAP(INTEGER)", "ENUM('a", "INTEGER)"})
    void keepsTextThatDuckDbDoesNotPrintAsAnOpaqueType(String text) {
        assertThat(Type.parse(text)).isEqualTo(new OpaqueType(text)).hasToString(text);
    }

    @Test
    void replacesTypesButNotFieldNamesOrEnumValues() {
        Type type = Type.parse("UNION(HUGEINT HUGEINT[], e ENUM('HUGEINT'), t TUPLE(MAP(HUGEINT, HUGEINT[2])))");

        Type replaced = type.replaceTypes(Map.of(HUGEINT, VARCHAR));

        assertThat(replaced)
                .hasToString("UNION(HUGEINT VARCHAR[], e ENUM('HUGEINT'), t TUPLE(MAP(VARCHAR, VARCHAR[2])))");
        assertThat(type.containsType(HUGEINT::equals)).isTrue();
        assertThat(replaced.containsType(HUGEINT::equals)).isFalse();
    }

    @Test
    void classifiesTypes() {
        assertThat(Arrays.stream(PrimitiveType.values()).filter(Type::isInteger))
                .hasSize(10)
                .allMatch(type -> type.name().contains("INT") && type.getScale().orElseThrow() == 0);
        assertThat(Arrays.stream(PrimitiveType.values()))
                .allMatch(type -> type.isTimestamp() == type.name().startsWith("TIMESTAMP"));
        assertThat(new DecimalType(10, 2).getScale()).hasValue(2);
        assertThat(new DecimalType(10, 2).getFixedWidth()).hasValue(8);
        assertThat(VARCHAR.getFixedWidth()).isEmpty();
        assertThat(new ListType(INTEGER).isNumeric()).isFalse();
    }

    @Test
    void isStoredAsText() {
        for (Type type : List.of(TIMETZ, new DecimalType(9, 2), new ListType(BIGINT), StructType.EMPTY)) {
            byte[] json = Json.write(new Column("a", type));

            assertThat(new String(json, UTF_8)).isEqualTo("{\"name\":\"a\",\"type\":\"" + type + "\"}");
            assertThat(Json.readStrictly(json, Column.class).type()).isEqualTo(type);
        }
    }
}
