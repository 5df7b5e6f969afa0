package dev.adaptivequery.connector.committer;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything that any process needs to complete a commit. Keys are relative to the output directory.
 *
 * @param hadSuccessFile whether {@code _SUCCESS} existed before the commit, so that a rollback must restore it
 * @param schema of the table after the commit; null in a manifest of release 0.1.0
 * @param nestedCommit if set, this commit changes no file itself, and only orders a commit to a partition directory
 *     among the commits to the table
 */
public record CommitManifest(
        @JsonProperty("version") int version,
        @JsonProperty("receipt") CommitResult result,
        @JsonProperty("idempotencyKey") @Nullable String idempotencyKey,
        @JsonProperty("publish") List<FileMove> moves,
        @JsonProperty("delete") List<String> deletedKeys,
        @JsonProperty("hadSuccess") boolean hadSuccessFile,

        @JsonProperty("schema") @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
        TableSchema schema,

        @JsonProperty("nestedCommit") @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
        NestedCommit nestedCommit) {
    /** The version of a manifest that release 0.1.0 can complete. */
    static final int BASE_VERSION = 1;

    /** The version of a manifest with a {@code nestedCommit}, which is the latest. */
    static final int NESTED_VERSION = 2;

    /** @param stagedName a name in the query's staging directory */
    public record FileMove(
            @JsonProperty("staged") String stagedName,
            @JsonProperty("key") String key) {}

    /** An attempt to start commit {@code commitNumber} in the log of the subdirectory {@code path}. */
    public record NestedCommit(
            @JsonProperty("path") String path,
            @JsonProperty("commitNumber") long commitNumber,
            @JsonProperty("manifest") CommitManifest manifest) {}

    /**
     * A manifest is read from a directory that other programs can write to, so its keys must stay inside that
     * directory.
     */
    public CommitManifest {
        deletedKeys.forEach(CommitManifest::checkKey);
        for (FileMove file : moves) {
            checkKey(file.stagedName());
            checkKey(file.key());
        }
        if (nestedCommit != null) {
            checkKey(nestedCommit.path());
        }
    }

    private static void checkKey(String key) {
        if (key.isEmpty() || key.startsWith("/") || ("/" + key + "/").contains("/../")) {
            throw new IllegalArgumentException("The key " + key + " is outside the output directory");
        }
    }

    static CommitManifest of(NestedCommit nestedCommit) {
        CommitManifest nested = nestedCommit.manifest();
        return new CommitManifest(
                NESTED_VERSION, nested.result(), null, List.of(), List.of(), false, nested.schema(), nestedCommit);
    }

    Set<String> getPublishedKeys() {
        return moves.stream().map(FileMove::key).collect(toSet());
    }
}
