package dev.adaptivequery.connector.parquet.writer;

import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.VariantType;

/**
 * Rewrites older encodings of nested types as the standard ones. The repetition and definition levels stay the same, so
 * the rewritten schema describes the same column chunks.
 */
final class SchemaRewriter {
    private SchemaRewriter() {}

    /** @param hasVariant whether the writer's schema has a variant in this column */
    static SchemaNode rewriteGroups(SchemaNode node, boolean hasVariant) {
        if (node.children().isEmpty()) {
            return node;
        }
        SchemaElement element = node.element();
        List<SchemaNode> children =
                isTwoLevelList(node) ? List.of(wrapElement(node.children().getFirst())) : node.children();
        if (element.getConverted_type() == ConvertedType.MAP_KEY_VALUE && !node.isRepeated()) {
            element = element.deepCopy().setConverted_type(ConvertedType.MAP);
        } else if (hasVariant && isUnannotatedVariant(node)) {
            element = element.deepCopy().setLogicalType(LogicalType.VARIANT(new VariantType()));
        }
        return new SchemaNode(
                element,
                children.stream().map(child -> rewriteGroups(child, hasVariant)).toList());
    }

    /** Applies the backward-compatibility rules of the format, by which the repeated field is itself the element. */
    private static boolean isTwoLevelList(SchemaNode node) {
        SchemaNode repeated = node.children().getFirst();
        String name = repeated.element().getName();
        return node.isList()
                && node.children().size() == 1
                && repeated.isRepeated()
                && (repeated.children().size() != 1
                        || repeated.children().getFirst().isRepeated()
                        || name.equals("array")
                        || name.equals(node.element().getName() + "_tuple"));
    }

    private static SchemaNode wrapElement(SchemaNode repeated) {
        SchemaElement required = repeated.element().deepCopy().setRepetition_type(FieldRepetitionType.REQUIRED);
        return new SchemaNode(
                new SchemaElement("list")
                        .setRepetition_type(FieldRepetitionType.REPEATED)
                        .setNum_children(1),
                List.of(new SchemaNode(required, repeated.children())));
    }

    /** Spark 4.0 marks a variant only in its own schema. */
    private static boolean isUnannotatedVariant(SchemaNode node) {
        return !node.element().isSetLogicalType()
                && node.children().stream()
                        .map(SchemaNode::element)
                        .filter(child -> child.getType() == Type.BYTE_ARRAY && !child.isSetConverted_type())
                        .map(SchemaElement::getName)
                        .toList()
                        .containsAll(List.of("metadata", "value"));
    }
}
