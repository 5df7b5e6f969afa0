package dev.adaptivequery.api.validation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.adaptivequery.api.schema.ResourceSchema;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaValidatorTest {
    private static List<String> validateSpec(String yaml) throws IOException {
        ObjectNode spec = JsonNodeFactory.instance.objectNode().put("sql", "SELECT 1");
        spec.putObject("output");
        spec.setAll((ObjectNode) new YAMLMapper().readTree(yaml));
        return SchemaValidator.validate(ResourceSchema.SPEC, spec, "spec").stream()
                .map(FieldError::toString)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "executors: {max: 2.0, cpu: 0.5, memory: null}",
                "executors: {pod: {labels: {a: null}}}",
                "adaptive: {optimizer: {excludedRules: 'A,B'}}",
                "adaptive: {optimizer: {excludedRules: [A, B]}}",
                "parameters: {anyName: [1]}",
                "output: {minRows: 5000000000}"
            })
    void acceptsWhatTheApiServerAccepts(String yaml) throws IOException {
        assertThat(validateSpec(yaml)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sql: null                         | spec.sql: is required
            sql: ""                           | spec.sql: must not be empty
            suspend: "true"                   | spec.suspend: must be true or false, not "true"
            executors: {max: 3000000000}      | spec.executors.max: must be an integer from 1 to 10000, not 3000000000
            executors: {cpu: 0}               | spec.executors.cpu: must be a number of cores, such as 1, 0.5 or 500m, not 0
            executors: {cpu: true}            | spec.executors.cpu: must be a number of cores, such as 1, 0.5 or 500m, not true
            executors: {cpu: []}              | spec.executors.cpu: must be a number of cores, such as 1, 0.5 or 500m, not a list
            shufflePartitions: "4\\n"         | spec.shufflePartitions: must be auto, or an integer from 1 to 100000, not "4\\n"
            output: {format: 5}               | spec.output.format: must be one of parquet, csv, json, not 5
            tables: [null]                    | spec.tables[0]: must be a map, not null
            tables: [{name: t, paht: a}]      | spec.tables[0].paht: unknown field; the nearest is path
            """)
    void reportsOneErrorForAnInvalidField(String yaml, String expected) throws IOException {
        assertThat(validateSpec(yaml)).containsExactly(expected);
    }

    @Test
    void reportsLengthAndLimit() throws IOException {
        assertThat(validateSpec(
                        "{timeZone: %s, output: {partitionBy: [%s]}}".formatted("x".repeat(65), "a, ".repeat(33))))
                .containsExactlyInAnyOrder(
                        "spec.timeZone: has 65 characters; the limit is 64",
                        "spec.output.partitionBy: has 33 items; the limit is 32");
    }
}
