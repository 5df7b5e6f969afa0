package dev.adaptivequery.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Ascii;
import com.google.common.io.CharStreams;
import dev.adaptivequery.cli.exit.CliException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Converts YAML to JSON trees as kubectl does, and records the line number of every field. */
final class YamlDocuments {
    private static final int MAX_FILE_BYTES = 32 << 20;

    /** The API server's limit on a request. */
    private static final int MAX_DOCUMENT_CHARACTERS = 3 << 20;

    private static final int MAX_NODE_COUNT = 500_000;
    private static final int MAX_DEPTH = 50;

    /** Longer than the path of any field in the schema. It bounds the memory that line numbers take. */
    private static final int MAX_PATH_CHARACTERS = 200;

    private static final Pattern DOCUMENT_START = Pattern.compile("(?m)^---(?=\\s)");
    private static final char NON_BREAKING_SPACE = '\u00a0';
    private static final Tag UNQUOTED = new Tag("!unquoted");

    /** @param lineNumbers keyed by path, such as {@code spec.tables[0].name}; the root's path is empty */
    record Document(JsonNode tree, Map<String, Integer> lineNumbers) {}

    private final String file;
    private Map<String, Integer> lineNumbers = new HashMap<>();
    private int nodeCount;
    private long characterCount;

    private YamlDocuments(String file) {
        this.file = file;
    }

    static List<Document> readDocuments(String file, InputStream content) {
        LoaderOptions options = new LoaderOptions();

        options.setMaxAliasesForCollections(MAX_NODE_COUNT);
        List<Document> documents = new ArrayList<>();
        String text = "";
        try {
            text = readText(file, content);
            Composer composer =
                    new Composer(new ParserImpl(new StreamReader(text), options), new UnquotedResolver(), options);
            YamlDocuments converter = new YamlDocuments(file);
            while (composer.checkNode()) {
                documents.add(converter.convertDocument(composer.getNode()));
            }
        } catch (MarkedYAMLException e) {
            String context = e.getContextMark() == null
                    ? ""
                    : " (" + e.getContext() + " on line " + (e.getContextMark().getLine() + 1) + ")";
            throw new CliException(file + ":" + (e.getProblemMark().getLine() + 1) + ": not valid YAML: "
                    + e.getProblem() + context + describeNonBreakingSpace(text));
        } catch (YAMLException e) {
            throw new CliException(file + ": not valid YAML: " + e.getMessage());
        } catch (CharacterCodingException e) {
            throw new CliException(file + ": the file is not valid UTF-8");
        } catch (IOException e) {
            throw CliException.ofFileError("read", file, e);
        }
        return documents;
    }

    /** Text that is copied from a web page often has these, and they are invisible in an editor. */
    private static String describeNonBreakingSpace(String text) {
        int index = text.indexOf(NON_BREAKING_SPACE);
        return index < 0
                ? ""
                : "; line " + text.substring(0, index + 1).lines().count()
                        + " has a non-breaking space (U+00A0), which YAML does not treat as a space";
    }

    private static String readText(String file, InputStream content) throws IOException {
        byte[] bytes = content.readNBytes(MAX_FILE_BYTES + 1);
        if (bytes.length > MAX_FILE_BYTES) {
            throw new CliException(file + ": a manifest file must not exceed " + (MAX_FILE_BYTES >> 20) + " MiB");
        }
        String text = CharStreams.toString(new UnicodeReader(new ByteArrayInputStream(bytes)));
        checkDocumentSizes(file, text);
        // JSON is valid YAML, except that it may be indented with tabs.
        boolean isJson = text.stripLeading().startsWith("{") && !text.contains("\n---");
        return isJson ? text.replaceAll("(?m)^[ \\t]+", " ") : text;
    }

    /** The parser takes quadratic time for one long value, and checks its own limit only after that value. */
    private static void checkDocumentSizes(String file, String text) {
        Matcher nextDocument = DOCUMENT_START.matcher(text);
        int start = 0;
        while (text.length() - start > MAX_DOCUMENT_CHARACTERS) {
            int end = nextDocument.find() ? nextDocument.start() : text.length();
            if (end - start > MAX_DOCUMENT_CHARACTERS) {
                throw new CliException(
                        file + ":" + (text.substring(0, start).lines().count() + 1) + ": a manifest must not exceed "
                                + (MAX_DOCUMENT_CHARACTERS >> 20) + " MiB");
            }
            start = end;
        }
    }

    private Document convertDocument(Node root) {
        lineNumbers = new HashMap<>(Map.of("", getLineNumber(root)));
        return new Document(convertNode(root, "", 0), lineNumbers);
    }

    /** Counts each use of an alias, and all documents of the file together. */
    private void countNode(Node node, int depth) {
        characterCount += node instanceof ScalarNode scalar ? scalar.getValue().length() : 0;
        if (++nodeCount > MAX_NODE_COUNT || characterCount > MAX_FILE_BYTES || depth > MAX_DEPTH) {
            throw createException(
                    node,
                    "a manifest file may hold %d values and %d MiB, nested %d deep, with its aliases expanded"
                            .formatted(MAX_NODE_COUNT, MAX_FILE_BYTES >> 20, MAX_DEPTH));
        }
    }

    private String recordLineNumber(String path, Node node) {
        String retainedPath = Ascii.truncate(path, MAX_PATH_CHARACTERS, "");
        lineNumbers.put(retainedPath, getLineNumber(node));
        return retainedPath;
    }

    private JsonNode convertNode(Node node, String path, int depth) {
        countNode(node, depth);
        return switch (node) {
            case MappingNode mapping -> convertMapping(mapping, path, depth);
            case SequenceNode sequence -> convertSequence(sequence, path, depth);
            default -> convertScalar((ScalarNode) node);
        };
    }

    private ObjectNode convertMapping(MappingNode mapping, String path, int depth) {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        for (NodeTuple entry : mapping.getValue()) {
            if (entry.getKeyNode().getTag().equals(Tag.MERGE)) {
                applyMergeKey(entry.getValueNode(), object, path, depth);
                continue;
            }
            countNode(entry.getKeyNode(), depth);
            String key = convertKey(entry.getKeyNode());
            String field = recordLineNumber(path.isEmpty() ? key : path + "." + key, entry.getKeyNode());
            object.set(key, convertNode(entry.getValueNode(), field, depth + 1));
        }
        // kubectl apply removes null fields.
        object.properties().removeIf(entry -> entry.getValue().isNull());
        return object;
    }

    private ArrayNode convertSequence(SequenceNode sequence, String path, int depth) {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        for (Node item : sequence.getValue()) {
            String field = recordLineNumber(path + "[" + array.size() + "]", item);
            array.add(convertNode(item, field, depth + 1));
        }
        return array;
    }

    /** As in kubectl, and unlike the YAML specification, merged fields override the fields that precede them. */
    private void applyMergeKey(Node source, ObjectNode target, String path, int depth) {
        List<Node> maps =
                source instanceof SequenceNode sequence ? sequence.getValue().reversed() : List.of(source);
        for (Node map : maps) {
            if (!(convertNode(map, path, depth + 1) instanceof ObjectNode fields)) {
                throw createException(map, "<< takes a map, or a list of maps");
            }
            target.setAll(fields);
        }
    }

    private String convertKey(Node node) {
        if (!(node instanceof ScalarNode scalar)) {
            throw createException(node, "a field name must be a string; is this an unrendered template?");
        }
        if (scalar.getValue().indexOf(NON_BREAKING_SPACE) == 0) {
            throw createException(node, "the line is indented with a non-breaking space (U+00A0)");
        }
        JsonNode key = convertScalar(scalar);
        if (key.isBoolean() && !key.asText().equals(scalar.getValue())) {
            throw createException(
                    node, "kubectl reads the name " + scalar.getValue() + " as " + key + "; put it in quotes");
        }
        return key.asText();
    }

    private JsonNode convertScalar(ScalarNode node) {
        if (node.getTag().equals(Tag.STR)) {
            return TextNode.valueOf(node.getValue());
        }
        if (PlainScalars.isNotFinite(node.getValue())) {
            throw createException(node, "Kubernetes cannot store the number " + node.getValue() + "; put it in quotes");
        }
        return PlainScalars.parseScalar(node.getValue());
    }

    private CliException createException(Node node, String message) {
        return new CliException(file + ":" + getLineNumber(node) + ": " + message);
    }

    private static int getLineNumber(Node node) {
        return node.getStartMark().getLine() + 1;
    }

    /** Tags unquoted scalars so that {@link PlainScalars} parses them. */
    private static final class UnquotedResolver extends Resolver {
        @Override
        protected void addImplicitResolvers() {}

        @Override
        public Tag resolve(NodeId kind, String value, boolean implicit) {
            if (kind == NodeId.scalar && implicit) {
                return value.equals("<<") ? Tag.MERGE : UNQUOTED;
            }
            return super.resolve(kind, value, implicit);
        }
    }
}
