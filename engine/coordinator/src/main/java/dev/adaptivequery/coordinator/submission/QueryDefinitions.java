package dev.adaptivequery.coordinator.submission;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CaseFormat;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.connector.spi.OutputMode;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.TableFormat;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.PlannerSettings;
import dev.adaptivequery.protocol.QueryDefinition;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.Json;
import dev.adaptivequery.types.QueryFailure;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts a submission to the query definition for executors and to the planner's settings. */
public final class QueryDefinitions {
    private QueryDefinitions() {}

    public static QueryDefinition createDefinition(QuerySubmission submission) {
        QuerySettings settings = submission.settings();
        return new QueryDefinition(
                settings.sql(),
                new LinkedHashMap<>(settings.parameters()),
                settings.tables().stream()
                        .map(table -> createTableSource(table, submission.warehouse()))
                        .toList(),
                List.of(createOutputTarget(submission)),
                settings.timeZone(),
                settings.maxPartitionBytes(),
                submission.getLayout());
    }

    public static PlannerSettings createPlannerSettings(QuerySettings settings) {
        QuerySettings.Adaptive adaptive = settings.adaptive();
        Set<AdaptiveRule> rules = EnumSet.noneOf(AdaptiveRule.class);
        adaptive.rules().forEach(rule -> rules.add(AdaptiveRule.valueOf(rule)));
        return new PlannerSettings(
                adaptive.enabled(),
                rules,
                settings.executors().max(),
                settings.executors().memoryBytes(),
                settings.maxPartitionBytes(),
                settings.shufflePartitions(),
                adaptive.broadcastThreshold(),
                adaptive.advisoryPartitionBytes(),
                new PlannerSettings.Coalescing(
                        adaptive.parallelismFirst(), adaptive.minPartitionBytes(), adaptive.initialPartitions()),
                new PlannerSettings.Skew(
                        adaptive.skewFactor(), adaptive.skewThresholdBytes(), adaptive.forceSkewedJoin()));
    }

    private static TableSource createTableSource(QuerySettings.Table table, @Nullable Location warehouse) {
        String format = table.format();
        return new TableSource(
                table.name(),
                resolvePath("The path of table " + table.name(), table.path(), table.store(), warehouse),
                format == null ? null : TableFormat.valueOf(Ascii.toUpperCase(format)),
                formatOptions(table.options()),
                table.columns().stream()
                        .map(column -> new Column(column.name(), column.type()))
                        .toList());
    }

    private static OutputTarget createOutputTarget(QuerySubmission submission) {
        QuerySettings.Output output = submission.settings().output();
        String path = output.path();
        return new OutputTarget(
                submission.queryId(),
                path == null ? null : resolvePath("The output path", path, output.store(), submission.warehouse()),
                TableFormat.valueOf(Ascii.toUpperCase(output.format())),
                OutputMode.valueOf(CaseFormat.UPPER_CAMEL.to(
                        CaseFormat.UPPER_UNDERSCORE, output.mode().name())),
                output.partitionBy(),
                formatOptions(output.options()),
                output.targetFileBytes(),
                output.minRows(),
                output.mergeSchema(),
                output.idempotencyKey(),
                output.previewRows());
    }

    /** A list becomes a JSON array. */
    private static Map<String, String> formatOptions(Map<String, Object> options) {
        return new LinkedHashMap<>(Maps.transformValues(
                options, value -> value instanceof List<?> ? new String(Json.write(value), UTF_8) : value.toString()));
    }

    static Location resolvePath(String subject, String path, String store, @Nullable Location warehouse) {
        String messagePrefix = subject + ", " + path + ", ";
        try {
            if (Location.isS3Url(path)) {
                return Location.s3(store, path);
            }
            if (path.matches("(?s)\\w+:/.*")) {
                throw createInvalidSpecFailure(messagePrefix + "is neither s3://BUCKET/KEY nor a plain path.");
            }
            if (warehouse != null && warehouse.bucket() == null) {
                return Location.local(Path.of(warehouse.key()).resolve(path));
            }
        } catch (IllegalArgumentException e) {
            throw createInvalidSpecFailure(subject + " is not valid: " + e.getMessage());
        }
        if (path.startsWith("/")) {
            throw createInvalidSpecFailure(
                    messagePrefix + "is a local path, which a cluster cannot reach. Use s3://BUCKET/KEY.");
        }
        if (warehouse == null) {
            throw createInvalidSpecFailure(
                    messagePrefix + "is relative, but the chart sets no warehouse. Use s3://BUCKET/KEY.");
        }
        if (!store.equals(QuerySettings.DEFAULT_STORE) && !store.equals(warehouse.store())) {
            throw createInvalidSpecFailure(messagePrefix + "is relative, but the warehouse is not in store " + store
                    + ". Use s3://BUCKET/KEY.");
        }
        return warehouse.withKey(normalizeKey(warehouse.resolve(path).key(), messagePrefix));
    }

    /** S3 does not interpret {@code .} and {@code ..}, but a path must resolve as it does on a local file system. */
    private static String normalizeKey(String key, String messagePrefix) {
        Deque<String> segments = new ArrayDeque<>();
        for (String segment : Splitter.on('/').omitEmptyStrings().split(key)) {
            if (segment.equals("..")) {
                if (segments.pollLast() == null) {
                    throw createInvalidSpecFailure(messagePrefix + "resolves to a key outside the warehouse's bucket.");
                }
            } else if (!segment.equals(".")) {
                segments.add(segment);
            }
        }
        return String.join("/", segments) + (key.endsWith("/") && !segments.isEmpty() ? "/" : "");
    }

    private static QueryFailure createInvalidSpecFailure(String message) {
        return QueryFailure.ofSafe(FailureReason.InvalidSpec, message);
    }
}
