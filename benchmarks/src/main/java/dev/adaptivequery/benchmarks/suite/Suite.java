package dev.adaptivequery.benchmarks.suite;

import dev.adaptivequery.conformance.data.Tpc;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;

/** The benchmarks, under the names that the command line takes. */
public enum Suite {
    TPCH(10),
    TPCDS(1),
    SMALL(1),
    SHUFFLE(10),
    GROWTH(10),
    FILES(1),
    SHAPES(1),
    MEMORY(1),
    ADAPTIVE(1);

    private static final int SMALL_REPEATS = 5;

    private final double fullScale;

    Suite(double fullScale) {
        this.fullScale = fullScale;
    }

    public double getFullScale() {
        return fullScale;
    }

    /** Generates whatever data is missing. */
    public List<Section> createSections(WorkloadFactory workloadFactory, double scale) {
        double tenth = BigDecimal.valueOf(scale).movePointLeft(1).doubleValue();
        return switch (this) {
            case TPCH ->
                List.of(createSection("TPC-H", scale, workloadFactory.createTpcWorkloads(Tpc.H, scale), false));
            case TPCDS ->
                List.of(createSection("TPC-DS", scale, workloadFactory.createTpcWorkloads(Tpc.DS, scale), false));
            case SMALL ->
                List.of(new Section(
                        "A small query",
                        IntStream.rangeClosed(1, SMALL_REPEATS)
                                .mapToObj(run ->
                                        workloadFactory.createSmallQuery().withName("run-" + run))
                                .toList(),
                        false));
            case SHUFFLE ->
                List.of(createSection(
                        "Shuffle everything", scale, workloadFactory.createWorkloadsOnTpch("shuffle", scale), false));
            case GROWTH ->
                List.of(
                        createSection("TPC-H", tenth, workloadFactory.createTpcWorkloads(Tpc.H, tenth), false),
                        createSection("TPC-H", scale, workloadFactory.createTpcWorkloads(Tpc.H, scale), true));
            case FILES ->
                List.of(
                        new Section(
                                Math.round(tenth * 10_000) + " files",
                                workloadFactory.loadWorkloads("files", tenth),
                                false),
                        new Section(
                                Math.round(scale * 10_000) + " files",
                                workloadFactory.loadWorkloads("files", scale),
                                true));
            case SHAPES ->
                List.of(createSection("Other shapes", scale, workloadFactory.loadWorkloads("shapes", scale), false));
            case MEMORY ->
                List.of(createSection(
                        "Ten times the memory", scale, workloadFactory.loadWorkloads("memory", scale), false));
            case ADAPTIVE ->
                List.of(createSection("Adaptive", scale, workloadFactory.loadWorkloads("adaptive", scale), false));
        };
    }

    private static Section createSection(String name, double scale, List<Workload> workloads, boolean grows) {
        return new Section(name + " at scale " + WorkloadFactory.formatScale(scale), workloads, grows);
    }
}
