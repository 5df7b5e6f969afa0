package dev.adaptivequery.api.settings;

import dev.adaptivequery.api.schema.FieldSchema;
import dev.adaptivequery.api.schema.ResourceSchema;
import dev.adaptivequery.api.validation.NameSuggester;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** The keys of {@code --conf} and SET, which are field paths under {@code spec} or Spark configuration keys. */
public final class SettingKeys {
    /** Maps each key to the path of its field under {@code spec}. */
    public static final Map<String, String> FIELDS = buildFieldsByKey(ResourceSchema.SPEC);

    /** Keys that have lower precedence than another key for the same field, regardless of order, as in Spark. */
    static final Set<String> FALLBACK_KEYS =
            Set.of("spark.sql.autoBroadcastJoinThreshold", "spark.sql.adaptive.shuffle.targetPostShuffleInputSize");

    /** Maps each ignored Spark key to the reason why it has no effect. */
    public static final Map<String, String> IGNORED = buildIgnoredKeys();

    private static final Map<String, String> FIELDS_BY_DUCKDB_SETTING = Map.of(
            "threads", "executors.cpu",
            "worker_threads", "executors.cpu",
            "memory_limit", "executors.memory",
            "max_memory", "executors.memory",
            "temp_directory", "executors.scratchSize",
            "max_temp_directory_size", "executors.scratchSize",
            "max_execution_time", "activeDeadlineSeconds");

    private SettingKeys() {}

    static FieldSchema getFieldSchema(String field) {
        FieldSchema schema = ResourceSchema.SPEC;
        for (String name : field.split("[.]", -1)) {
            schema = schema.getProperty(name);
        }
        return schema;
    }

    /** @param isSettable selects the fields whose keys may be suggested */
    static String describeUnknownKey(String key, Predicate<String> isSettable) {
        String counterpart = FIELDS_BY_DUCKDB_SETTING.get(key.toLowerCase(Locale.ROOT));
        if (counterpart != null) {
            return key + " is a DuckDB setting; set spec." + counterpart + " in the manifest instead";
        }
        Set<String> knownKeys = new TreeSet<>(IGNORED.keySet());
        FIELDS.keySet().stream()
                .filter(known -> isSettable.test(FIELDS.get(known)))
                .forEach(knownKeys::add);
        return "unknown setting " + key
                + NameSuggester.findSimilar(key, knownKeys)
                        .map(name -> "; the nearest is " + name)
                        .orElse("");
    }

    /** Returns the path of the field that each key sets, for the given schema of the spec. */
    public static Map<String, String> buildFieldsByKey(FieldSchema spec) {
        Map<String, String> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        addLeafFields("", spec, fields);
        for (String field : List.copyOf(fields.keySet())) {
            if (field.startsWith("adaptive.")) {
                fields.put("spark.sql." + field, field);
            }
        }
        fields.put("spark.sql.shuffle.partitions", "shufflePartitions");
        fields.put("spark.sql.files.maxPartitionBytes", "maxPartitionBytes");
        fields.put("spark.sql.session.timeZone", "timeZone");
        fields.put("spark.sql.autoBroadcastJoinThreshold", "adaptive.autoBroadcastJoinThreshold");
        fields.put("spark.sql.adaptive.shuffle.targetPostShuffleInputSize", "adaptive.advisoryPartitionSizeInBytes");
        fields.put("spark.databricks.adaptive.autoBroadcastJoinThreshold", "adaptive.autoBroadcastJoinThreshold");
        fields.put("spark.databricks.optimizer.adaptive.enabled", "adaptive.enabled");
        return Collections.unmodifiableMap(fields);
    }

    /** Adds the optional scalar fields. Lists, maps and pod options can be set only in a manifest. */
    private static void addLeafFields(String prefix, FieldSchema object, Map<String, String> fields) {
        object.getProperties().forEach((name, field) -> {
            String path = prefix + name;
            boolean isContainer =
                    field.getType().equals("object") || field.getType().equals("array");
            if (field.hasProperties() && !path.equals("executors.pod")) {
                addLeafFields(path + ".", field, fields);
            } else if (!isContainer && !object.isRequired(name)) {
                fields.put(path, path);
            }
        });
    }

    private static Map<String, String> buildIgnoredKeys() {
        Map<String, String> ignored = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        BiConsumer<String, List<String>> addKeys =
                (reason, keys) -> keys.forEach(key -> ignored.put("spark." + key, reason));
        addKeys.accept(
                "it tunes a part of Spark that has no counterpart here",
                List.of(
                        "sql.adaptive.applyFinalStageShuffleOptimizations",
                        "sql.adaptive.customCostEvaluatorClass",
                        "sql.adaptive.fetchShuffleBlocksInBatch",
                        "sql.adaptive.forceApply",
                        "sql.adaptive.logLevel",
                        "sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin",
                        "sql.adaptive.optimizeSkewsInRebalancePartitions.enabled",
                        "sql.adaptive.rebalancePartitionsSmallPartitionFactor",
                        "sql.broadcastTimeout",
                        "sql.cbo.enabled",
                        "sql.files.openCostInBytes",
                        "serializer"));
        addKeys.accept(
                "no join here is a sort-merge join",
                List.of("sql.adaptive.maxShuffledHashJoinLocalMapThreshold", "sql.join.preferSortMergeJoin"));
        addKeys.accept(
                "parallelism comes from executors.max",
                List.of(
                        "sql.adaptive.coalescePartitions.minPartitionNum",
                        "default.parallelism",
                        "dynamicAllocation.enabled",
                        "dynamicAllocation.maxExecutors",
                        "executor.instances"));
        addKeys.accept(
                "executors.cpu and executors.memory set the size of the pods",
                List.of("executor.cores", "executor.memory", "executor.memoryOverhead"));
        addKeys.accept("there is no driver", List.of("driver.cores", "driver.memory", "driver.maxResultSize"));
        addKeys.accept("output.mode determines what is overwritten", List.of("sql.sources.partitionOverwriteMode"));
        addKeys.accept(
                "shufflePartitions: auto has the same effect",
                List.of("databricks.adaptive.autoOptimizeShuffle.enabled"));
        return Collections.unmodifiableMap(ignored);
    }
}
