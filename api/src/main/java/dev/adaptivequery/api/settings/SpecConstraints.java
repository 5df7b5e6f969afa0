package dev.adaptivequery.api.settings;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.api.spec.OutputSpec;
import dev.adaptivequery.api.validation.FieldError;
import dev.adaptivequery.api.validation.NameSuggester;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Validates the constraints that JSON Schema cannot express, such as those between fields. */
final class SpecConstraints {
    private SpecConstraints() {}

    static List<FieldError> validate(JsonNode spec) {
        List<FieldError> errors = new ArrayList<>();
        validateOutput(spec.path("output"), errors);
        validateValues(spec.path("parameters"), "spec.parameters", false, errors);
        Set<String> tableNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        JsonNode tables = spec.path("tables");
        for (int index = 0; index < tables.size(); index++) {
            String path = "spec.tables[" + index + "]";
            String name = tables.get(index).path("name").asText();
            if (!tableNames.add(name)) {
                errors.add(new FieldError(path + ".name", "an earlier table is also named " + name));
            }
            validateValues(tables.get(index).path("options"), path + ".options", true, errors);
        }
        validateTimeZone(spec.path("timeZone").asText(), errors);
        return errors;
    }

    private static void validateOutput(JsonNode output, List<FieldError> errors) {
        if (!output.hasNonNull("path") && output.path("previewRows").asInt() == 0) {
            errors.add(new FieldError("spec.output", OutputSpec.NO_DESTINATION_MESSAGE));
        }
        boolean partitioned = !output.path("partitionBy").isEmpty();
        String mode = output.path("mode").asText();
        if (partitioned && mode.equals("Overwrite")) {
            errors.add(new FieldError("spec.output.mode", OutputSpec.AMBIGUOUS_OVERWRITE_MESSAGE));
        }
        if (!partitioned && mode.equals("OverwritePartitions")) {
            errors.add(new FieldError("spec.output.mode", OutputSpec.NO_PARTITIONS_MESSAGE));
        }
        validateValues(output.path("options"), "spec.output.options", true, errors);
    }

    /** Also rejects null, which a template produces when its variable is unset. */
    private static void validateValues(JsonNode values, String path, boolean allowLists, List<FieldError> errors) {
        for (Map.Entry<String, JsonNode> entry : values.properties()) {
            JsonNode value = entry.getValue();
            if (!(allowLists && value.isArray() ? value.valueStream() : Stream.of(value))
                    .allMatch(item -> item.isValueNode() && !item.isNull())) {
                errors.add(new FieldError(
                        path + "." + entry.getKey(),
                        "must be a string, a number or a boolean" + (allowLists ? ", or a list of them" : "")));
            }
        }
    }

    private static void validateTimeZone(String zone, List<FieldError> errors) {
        // Testing for UTC first avoids loading the time zone database at startup.
        if (!zone.equals("UTC") && !ZoneId.getAvailableZoneIds().contains(zone)) {
            errors.add(new FieldError(
                    "spec.timeZone",
                    "unknown time zone " + zone + "; use a region's name, such as "
                            + NameSuggester.findNearest(zone, new TreeSet<>(ZoneId.getAvailableZoneIds()))));
        }
    }
}
