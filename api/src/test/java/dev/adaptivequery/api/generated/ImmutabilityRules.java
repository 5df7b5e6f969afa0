package dev.adaptivequery.api.generated;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.api.schema.FieldSchema;
import dev.adaptivequery.api.schema.Mutable;
import dev.adaptivequery.api.schema.ValueFormat;
import java.util.ArrayList;
import java.util.List;

/** Generates the CEL transition rules that reject an update of any field that is not {@link Mutable}. */
final class ImmutabilityRules {
    private static final String HINT = "; delete the query and apply it again, or use another name";

    private ImmutabilityRules() {}

    /** Adds the rules to the spec, because a rule on a field does not run when that field is added or removed. */
    static void addRules(ObjectNode spec) {
        addRules(spec.withArrayProperty("x-kubernetes-validations"), new FieldSchema(spec), "");
    }

    static String describeMutableFields(FieldSchema spec) {
        return "After the resource is created, only these fields can be updated: "
                + String.join(", ", findMutableFields(spec, "")) + ".";
    }

    private static void addRules(ArrayNode rules, FieldSchema object, String prefix) {
        object.getProperties().forEach((name, field) -> {
            String path = prefix + name;
            if (!findMutableFields(field, "").isEmpty()) {
                addRules(rules, field, path + ".");
            } else if (field.getFormat() == ValueFormat.CPU) {
                // A field that accepts 1, 0.5 and 500m has no type, so CEL can compare it only as part of its parent.
                String max = "(" + buildPresenceTest("%1$s", "executors.max") + " ? %1$s.executors.max : 0)";
                String maxChanged = max.formatted("self") + " != " + max.formatted("oldSelf");
                rules.addObject()
                        .put("rule", maxChanged + " || (" + buildEqualityTest("executors") + ")")
                        .put("message", "of executors, only max can change" + HINT);
            } else if (!field.isMutable()) {
                rules.addObject().put("rule", buildEqualityTest(path)).put("message", path + " cannot change" + HINT);
            }
        });
    }

    private static List<String> findMutableFields(FieldSchema object, String prefix) {
        List<String> paths = new ArrayList<>();
        object.getProperties().forEach((name, field) -> {
            if (field.isMutable()) {
                paths.add(prefix + name);
            }
            paths.addAll(findMutableFields(field, prefix + name + "."));
        });
        return paths;
    }

    private static String buildEqualityTest(String path) {
        return "%1$s ? %2$s && self.%3$s == oldSelf.%3$s : !(%2$s)"
                .formatted(buildPresenceTest("self", path), buildPresenceTest("oldSelf", path), path);
    }

    private static String buildPresenceTest(String root, String path) {
        int dotIndex = path.lastIndexOf('.');
        String parentTest = dotIndex < 0 ? "" : buildPresenceTest(root, path.substring(0, dotIndex)) + " && ";
        return parentTest + "has(" + root + "." + path + ")";
    }
}
