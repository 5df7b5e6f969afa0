package dev.adaptivequery.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.planner.stage.ResultSink;
import dev.adaptivequery.planner.stage.StageStatistics;
import dev.adaptivequery.planner.stage.Task;
import dev.adaptivequery.protocol.Instruction;
import dev.adaptivequery.protocol.TaskResult;
import dev.adaptivequery.shuffle.MapOutputStatistics;
import dev.adaptivequery.types.Json;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Times the coordinator on 50 stages of 2,000 tasks and 2,000 partitions over 1,000 executors. Every task writes to
 * every partition. The simulated executors and store run on the same thread, so their cost counts against it.
 * Its name keeps it out of {@code mvn verify}.
 */
class ScaleBenchmark {
    private static final int STAGE_COUNT = 50;
    private static final int TASK_COUNT = 2_000;
    private static final int PARTITION_COUNT = 2_000;

    @Test
    void measureThroughput() {
        ScriptedPlanner planner = new ScriptedPlanner(Collections.nCopies(
                STAGE_COUNT, new ScriptedPlanner.Round(1, TASK_COUNT, PARTITION_COUNT, false, false)));
        Random random = new Random(0);
        Simulation simulation =
                new Simulation("executors: {max: 1000}", planner, random, new ConcurrentSkipListMap<>());
        byte[] statistics = MapOutputStatistics.encode(
                IntStream.range(0, PARTITION_COUNT)
                        .mapToObj(partition -> new MapOutputStatistics.Block(partition, 1000, 10, 2000, 0))
                        .toList(),
                LongStream.range(0, StageStatistics.SKETCH_SIZE).boxed().toList());
        NumberTaskRunner resultTasks = new NumberTaskRunner(simulation.stores, random);
        simulation.cluster.taskBehaviors =
                _ -> SimulatedCluster.TaskBehavior.succeedAfter(2_000 + random.nextInt(2_000));
        simulation.cluster.taskRunner = (query, run) -> {
            Task task = run.task();
            if (task.sink() instanceof ResultSink) {
                Task taskWithoutInputs =
                        new Task(task.stageId(), task.index(), "", null, List.of(), List.of(), task.sink());
                return resultTasks.apply(
                        query,
                        new Instruction.Run(
                                run.attempt(),
                                taskWithoutInputs,
                                run.scanManifestDirectory(),
                                List.of(),
                                run.writePlan(),
                                true));
            }
            simulation.objects.put(
                    query.layout().getMapStatistics(run.attempt()).key(), statistics);
            return new TaskResult(0, 0, 0, 10L * PARTITION_COUNT, null);
        };
        AtomicInteger statisticsRequests = new AtomicInteger();
        simulation.requestHooks = (_, _) -> (operation, key, completed) -> {
            if (completed && operation.equals("get") && key.endsWith(".statistics")) {
                statisticsRequests.incrementAndGet();
            } else if (completed && operation.equals("put") && key.endsWith(".index")) {
                // The index is never read here, and a real store would not keep it in the coordinator's heap.
                simulation.objects.remove(key);
            }
        };

        long startNanos = System.nanoTime();
        AdaptiveQueryStatus status = simulation.runToCompletion();
        double seconds = (System.nanoTime() - startNanos) / 1e9;

        assertThat(status.phase()).as(status.message()).isEqualTo(Phase.Succeeded);
        System.out.printf(
                "%s tasks on %d executors in %.1f s (%.1f s of CPU): %.0f tasks/s%n"
                        + "%d requests for statistics, a status of %d bytes, a heap limit of %d MiB%n",
                status.progress(),
                simulation.cluster.peakPodCount,
                seconds,
                ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e9,
                STAGE_COUNT * TASK_COUNT / seconds,
                statisticsRequests.get(),
                Json.write(status).length,
                Runtime.getRuntime().maxMemory() >> 20);
    }
}
