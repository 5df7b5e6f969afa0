package dev.adaptivequery.api.settings;

import dev.adaptivequery.api.spec.ColumnSpec;
import dev.adaptivequery.api.spec.PodOptions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A validated spec with every default applied, as {@code SettingsResolver} returns it. Sizes are in bytes.
 *
 * @param sql the query, with its SET and RESET statements replaced by spaces so that error positions stay correct
 * @param parameters each value is a String, Long, Double or Boolean
 * @param shufflePartitions null for {@code auto}
 * @param warnings one sentence for each setting that was ignored
 */
public record QuerySettings(
        String sql,
        Map<String, Object> parameters,
        List<Table> tables,
        Output output,
        Executors executors,
        long maxPartitionBytes,
        @Nullable Integer shufflePartitions,
        String timeZone,
        Adaptive adaptive,
        boolean explainOnly,
        boolean suspend,
        int maxTaskAttempts,
        @Nullable Integer activeDeadlineSeconds,
        @Nullable Integer ttlSecondsAfterFinished,
        List<String> warnings) {

    /** The store of a table or output that does not specify one. */
    public static final String DEFAULT_STORE = "default";

    /**
     * @param format parquet, csv or json; null to detect it from the file extension
     * @param options each value is a String, Long, Double or Boolean, or a List of them
     * @param columns empty if the schema is read from the files
     */
    public record Table(
            String name,
            String path,
            String store,
            @Nullable String format,
            Map<String, Object> options,
            List<ColumnSpec> columns) {}

    /**
     * @param path null if the query produces only a preview
     * @param minRows null if the spec does not set it
     */
    public record Output(
            @Nullable String path,
            String store,
            String format,
            Mode mode,
            List<String> partitionBy,
            @Nullable Long minRows,
            boolean mergeSchema,
            @Nullable String idempotencyKey,
            long targetFileBytes,
            Map<String, Object> options,
            int previewRows) {}

    public enum Mode {
        ErrorIfExists,
        Append,
        Overwrite,
        OverwritePartitions,
        OverwriteAll
    }

    /** @param scratchBytes null if only the node's disk limits the scratch space */
    public record Executors(
            int max,
            int milliCpu,
            long memoryBytes,
            long maxMemoryBytes,
            @Nullable Long scratchBytes,
            boolean reuse,
            PodOptions pod) {
        public int getThreadCount() {
            return (milliCpu + 999) / 1000;
        }
    }

    /**
     * @param rules the rules that neither their {@code enabled} flag nor {@code excludedRules} disables; empty if
     *     {@code enabled} is false
     * @param broadcastThreshold null for {@code auto}, or -1 to disable automatic broadcast
     */
    public record Adaptive(
            boolean enabled,
            Set<String> rules,
            long advisoryPartitionBytes,
            @Nullable Long broadcastThreshold,
            boolean parallelismFirst,
            long minPartitionBytes,
            @Nullable Integer initialPartitions,
            double skewFactor,
            long skewThresholdBytes,
            boolean forceSkewedJoin) {}
}
