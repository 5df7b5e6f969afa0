package dev.adaptivequery.benchmarks.report;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import com.google.errorprone.annotations.FormatMethod;
import dev.adaptivequery.benchmarks.engine.Engine;
import dev.adaptivequery.benchmarks.engine.Measurement;
import dev.adaptivequery.benchmarks.engine.Trace;
import dev.adaptivequery.benchmarks.suite.Section;
import dev.adaptivequery.benchmarks.suite.Workload;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Stream;

/** The tables that a run prints. */
public final class Report {
    private Report() {}

    /** Seconds, and each engine's time as a multiple of the first engine's. */
    public static String formatTimes(Results results) {
        List<Engine> engines = results.listEngines();
        List<String> header = buildRow("Seconds", engines, Engine::getLabel);
        engines.stream()
                .skip(1)
                .forEach(engine -> header.add(
                        engine.getLabel() + " / " + engines.getFirst().getLabel()));
        MarkdownTable table = new MarkdownTable(header);
        for (String workload : results.listWorkloads()) {
            table.addRow(
                    buildTimeRow(workload, engines, engine -> getSeconds(results.getMeasurement(engine, workload))));
        }
        String counted = results.isAllCorrect()
                ? ""
                : " of " + results.listComparableWorkloads().size();
        table.addRow(buildTimeRow("**Total" + counted + "**", engines, results::getTotalSeconds));
        table.addRow(buildTimeRow("Geometric mean" + counted, engines, results::getGeometricMean));
        table.addRow(buildRow(
                "Peak memory, MiB",
                engines,
                engine -> Long.toString(results.listMeasurements(engine).stream()
                        .mapToLong(measurement -> measurement.peakBytes() >> 20)
                        .max()
                        .orElse(0))));
        table.addRow(buildRow(
                "Stage gap, ms: median, most", engines, engine -> formatStageGaps(results.listMeasurements(engine))));
        table.addRow(buildRow(
                "Failed task attempts",
                engines,
                engine -> engine.isAdaptiveQuery()
                        ? Long.toString(results.listMeasurements(engine).stream()
                                .mapToLong(each -> each.trace().failedAttempts())
                                .sum())
                        : "-"));
        String errors = results.measurements().stream()
                .filter(measurement -> measurement.error() != null)
                .map(each -> "- %s, %s: %s\n"
                        .formatted(each.workload(), each.engine().getLabel(), each.error()))
                .collect(joining());
        return "## " + results.title() + "\n\n" + table + "\n"
                + (results.isAllCorrect() ? "Every answer was right.\n" : errors);
    }

    /** Formats the bytes that each engine read and shuffled, and the skew of its tasks. */
    public static String formatTaskMetrics(Results results, Section section) {
        MarkdownTable table = new MarkdownTable(List.of(
                "Query",
                "Engine",
                "Seconds",
                "Shuffled, MB",
                "Table MB read",
                "Of the tables",
                "Rows into the largest task",
                "Against the mean",
                "Tasks",
                "Rules"));
        for (Workload workload : section.workloads()) {
            long stored = getStoredBytes(workload);
            for (Engine engine : results.listEngines()) {
                Measurement measurement = results.getMeasurement(engine, workload.name());
                Trace trace = measurement.trace();
                if (trace.tasks().isEmpty()) {
                    continue;
                }
                List<String> row = new ArrayList<>(List.of(
                        workload.name(),
                        engine.getLabel(),
                        formatSeconds(getSeconds(measurement)),
                        format("%.1f", trace.getShuffledBytes() / 1e6),
                        format("%.1f", trace.getTableBytes() / 1e6),
                        format("%.1f%%", 100.0 * trace.getTableBytes() / stored)));
                row.addAll(trace.findLargestStage()
                        .map(rows -> List.of(
                                Long.toString(rows.getMax()),
                                format("%.1fx", rows.getMax() / rows.getAverage()),
                                Long.toString(rows.getCount())))
                        .orElse(List.of("-", "-", "-")));
                row.add(String.join(", ", trace.rules()));
                table.addRow(row);
            }
        }
        return table
                + "\nTask figures are for the stage that takes in most rows, among those that read another stage.\n";
    }

    public static String formatGrowth(Results small, Results large) {
        List<Engine> engines = large.listEngines();
        MarkdownTable table = new MarkdownTable(buildRow("Growth", engines, Engine::getLabel));
        table.addRow(buildRow(
                "Total time for 10x the input",
                engines,
                engine -> small.isAllCorrect() && large.isAllCorrect()
                        ? formatRatio(large.getTotalSeconds(engine), small.getTotalSeconds(engine))
                        : "-"));
        return table.toString();
    }

    private static List<String> buildTimeRow(
            String label, List<Engine> engines, Function<Engine, OptionalDouble> time) {
        List<String> row = buildRow(label, engines, engine -> formatSeconds(time.apply(engine)));
        engines.stream()
                .skip(1)
                .forEach(engine -> row.add(formatRatio(time.apply(engine), time.apply(engines.getFirst()))));
        return row;
    }

    private static List<String> buildRow(String label, List<Engine> engines, Function<Engine, String> cell) {
        return new ArrayList<>(
                Stream.concat(Stream.of(label), engines.stream().map(cell)).toList());
    }

    private static String formatStageGaps(List<Measurement> measurements) {
        List<Long> gaps = measurements.stream()
                .flatMap(measurement -> measurement.trace().getStageGaps().stream())
                .sorted()
                .toList();
        return gaps.isEmpty() ? "-" : gaps.get(gaps.size() / 2) + ", " + gaps.getLast();
    }

    private static long getStoredBytes(Workload workload) {
        return workload.tables().stream()
                .flatMap(table -> Streams.stream(MoreFiles.fileTraverser().breadthFirst(table.directory())))
                .filter(Files::isRegularFile)
                .mapToLong(file -> file.toFile().length())
                .sum();
    }

    private static OptionalDouble getSeconds(Measurement measurement) {
        return measurement.error() == null ? OptionalDouble.of(measurement.seconds()) : OptionalDouble.empty();
    }

    private static String formatSeconds(OptionalDouble seconds) {
        return seconds.isPresent() ? format("%.2f", seconds.getAsDouble()) : "-";
    }

    private static String formatRatio(OptionalDouble time, OptionalDouble base) {
        return time.isPresent() && base.isPresent() ? format("%.2fx", time.getAsDouble() / base.getAsDouble()) : "-";
    }

    @FormatMethod
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
