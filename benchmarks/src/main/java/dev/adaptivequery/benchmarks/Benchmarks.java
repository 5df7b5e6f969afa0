package dev.adaptivequery.benchmarks;

import dev.adaptivequery.benchmarks.engine.Engine;
import dev.adaptivequery.benchmarks.engine.Mode;
import dev.adaptivequery.benchmarks.report.Report;
import dev.adaptivequery.benchmarks.report.Results;
import dev.adaptivequery.benchmarks.suite.Section;
import dev.adaptivequery.benchmarks.suite.Suite;
import dev.adaptivequery.benchmarks.suite.WorkloadFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line behind {@code benchmarks/run}. */
@Command(
        name = "benchmarks/run",
        sortOptions = false,
        description = "Generates the data, runs each engine in turn, checks every answer and prints Markdown tables."
                + " Exits with 1 if a query failed or an answer was wrong.")
public final class Benchmarks implements Callable<Integer> {
    private final Path project = Path.of(System.getProperty("project", "")).toAbsolutePath();

    @Parameters(
            paramLabel = "SUITE",
            description = "tpch, tpcds, small, shuffle, growth, files, shapes, memory or adaptive. Default: all.")
    private List<Suite> suites = List.of();

    @Option(
            names = "--modes",
            split = ",",
            paramLabel = "MODE",
            description = "warm (one process for all queries; the default), fresh (a process for each) or job (kubectl"
                    + " apply, or a Spark application, on S3; needs scripts/deploy-local).")
    private List<Mode> modes = List.of(Mode.WARM);

    @Option(
            names = "--engines",
            split = ",",
            paramLabel = "ENGINE",
            description =
                    "aq, aq-off, spark, spark-tuned, comet, comet-tuned or duckdb. Ratios are to the first."
                            + " Default: aq, aq-off and spark for the adaptive suite; else aq, spark-tuned, comet-tuned, duckdb.")
    private List<Engine> engines = List.of();

    @Option(names = "--queries", split = ",", paramLabel = "NAME", description = "Such as q1,q21. Default: all.")
    private List<String> queries = List.of();

    @Option(
            names = "--scale",
            paramLabel = "NUMBER",
            description =
                    "Default: 10 for tpch, shuffle and growth, else 1. growth and files also run at a tenth of it.")
    private Optional<Double> scale = Optional.empty();

    @Option(names = "--data", paramLabel = "DIRECTORY", description = "Keeps generated data. Default: benchmarks/data.")
    private Path data = project.resolve("benchmarks/data");

    @Option(names = "--generate-only", description = "Stops once the data is there.")
    private boolean generateOnly;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this text.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Benchmarks())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(
                        Engine.class,
                        name -> Engine.valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_')))
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        WorkloadFactory workloadFactory = new WorkloadFactory(data);
        List<Results> allResults = new ArrayList<>();
        for (Suite suite : suites.isEmpty() ? List.of(Suite.values()) : suites) {
            System.err.println("Preparing the data of " + suite.name().toLowerCase(Locale.ROOT) + " in " + data);
            List<Section> sections = suite.createSections(workloadFactory, scale.orElse(suite.getFullScale())).stream()
                    .map(this::filterQueries)
                    .filter(section -> !section.workloads().isEmpty())
                    .toList();
            for (Mode mode : generateOnly ? List.<Mode>of() : modes) {
                for (Section section : sections) {
                    Results results = new SectionRunner(
                                    section, mode, workloadFactory.createSmallQuery(), project, createRunDirectory())
                            .runSection(selectEngines(suite));
                    System.out.println(Report.formatTimes(results));
                    if (suite == Suite.ADAPTIVE) {
                        System.out.println(Report.formatTaskMetrics(results, section));
                    }
                    if (section.growsFromPrevious()) {
                        System.out.println(Report.formatGrowth(allResults.getLast(), results));
                    }
                    allResults.add(results);
                }
            }
        }
        if (allResults.isEmpty() && !generateOnly) {
            System.err.println("No query is named " + String.join(" or ", queries) + ".");
            return CommandLine.ExitCode.USAGE;
        }
        return allResults.stream().allMatch(Results::isAllCorrect) ? 0 : 1;
    }

    private Path createRunDirectory() throws IOException {
        return Files.createTempDirectory(Files.createDirectories(project.resolve("benchmarks/target/runs")), "");
    }

    private Section filterQueries(Section section) {
        return new Section(
                section.title(),
                section.workloads().stream()
                        .filter(workload -> queries.isEmpty() || queries.contains(workload.name()))
                        .toList(),
                section.growsFromPrevious());
    }

    private List<Engine> selectEngines(Suite suite) {
        if (!engines.isEmpty()) {
            return engines.stream().distinct().toList();
        }
        return suite == Suite.ADAPTIVE
                ? List.of(Engine.AQ, Engine.AQ_OFF, Engine.SPARK)
                : List.of(Engine.AQ, Engine.SPARK_TUNED, Engine.COMET_TUNED, Engine.DUCKDB);
    }
}
