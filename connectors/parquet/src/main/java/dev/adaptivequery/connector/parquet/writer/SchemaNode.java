package dev.adaptivequery.connector.parquet.writer;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/** A schema element with its children. The elements are shared with the footer, so a change needs a copy. */
record SchemaNode(SchemaElement element, List<SchemaNode> children) {
    /** Consumes one subtree of {@code elements}, which are in depth-first order. */
    static SchemaNode parseTree(Iterator<SchemaElement> elements) {
        SchemaElement element = elements.next();
        List<SchemaNode> children = new ArrayList<>();
        while (children.size() < element.getNum_children()) {
            children.add(parseTree(elements));
        }
        return new SchemaNode(element, children);
    }

    void appendElements(List<SchemaElement> elements) {
        elements.add(element);
        children.forEach(child -> child.appendElements(elements));
    }

    /** Adds the nodes that DuckDB reads as scalar values, in depth-first order. */
    void appendLeaves(List<SchemaElement> leaves) {
        if (children.isEmpty()
                || (element.isSetLogicalType() && element.getLogicalType().isSetVARIANT())) {
            leaves.add(element);
        } else {
            children.forEach(child -> child.appendLeaves(leaves));
        }
    }

    boolean isRepeated() {
        return element.getRepetition_type() == FieldRepetitionType.REPEATED;
    }

    boolean isList() {
        return element.getConverted_type() == ConvertedType.LIST
                || (element.isSetLogicalType() && element.getLogicalType().isSetLIST());
    }
}
