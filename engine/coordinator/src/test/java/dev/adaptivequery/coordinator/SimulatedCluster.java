package dev.adaptivequery.coordinator;

import dev.adaptivequery.coordinator.executor.ExecutorPool;
import dev.adaptivequery.coordinator.executor.ExecutorSpec;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.protocol.FailureClassifier;
import dev.adaptivequery.protocol.Instruction;
import dev.adaptivequery.protocol.PlanResult;
import dev.adaptivequery.protocol.QueryDefinition;
import dev.adaptivequery.protocol.TaskOutcome;
import dev.adaptivequery.protocol.TaskResult;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.RedactableText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Simulated executor pods, which outlive coordinators and connect to the latest one. */
final class SimulatedCluster implements ExecutorPool {
    static final int START_MILLIS = 1_000;
    static final int TASK_MILLIS = 100;
    private static final int STOP_MILLIS = 300;

    /** Every requested executor and every launched task, in order. */
    final List<ExecutorSpec> startedExecutors = new ArrayList<>();

    final List<LaunchedTask> launchedTasks = new ArrayList<>();

    Function<LaunchedTask, TaskBehavior> taskBehaviors = _ -> TaskBehavior.succeedAfter(TASK_MILLIS);
    BiFunction<QueryDefinition, Instruction.Run, TaskResult> taskRunner;
    Function<Instruction.Plan, PlanResult> planningTaskRunner = _ -> ScriptedPlanner.createPlanResult(true);
    /** Delivers an outcome, possibly late or twice. */
    Consumer<Runnable> network = Runnable::run;

    Predicate<ExecutorSpec> failsToStart = _ -> false;
    /** Pods above this count stay pending. */
    int quota = Integer.MAX_VALUE;

    int peakPodCount;

    private final SimulatedClock clock;
    private final Map<String, Pod> pods = new LinkedHashMap<>();
    private final List<Coordinator> coordinators = new ArrayList<>();
    private int runningPodCount;

    /** @param colocatedTaskCount how many other tasks the executor had */
    record LaunchedTask(
            ExecutorSpec executor, TaskAttempt attempt, String query, int colocatedTaskCount, long millis) {}

    /** @param outcomeTransform maps the task's real outcome to the reported one */
    record TaskBehavior(long millis, boolean cancellable, UnaryOperator<TaskOutcome> outcomeTransform) {
        static TaskBehavior succeedAfter(long millis) {
            return new TaskBehavior(millis, true, outcome -> outcome);
        }

        static TaskBehavior failWith(FailureReason reason) {
            return transformOutcome(outcome ->
                    new TaskOutcome.Failed(outcome.attempt(), reason, RedactableText.ofSafe("Simulated failure.")));
        }

        static TaskBehavior transformOutcome(UnaryOperator<TaskOutcome> outcomeTransform) {
            return new TaskBehavior(TASK_MILLIS, true, outcomeTransform);
        }
    }

    SimulatedCluster(SimulatedClock clock) {
        this.clock = clock;
    }

    /** Makes the running pods reconnect to {@code coordinator}. */
    void registerCoordinator(Coordinator coordinator) {
        coordinators.add(coordinator);
        pods.values().stream()
                .filter(pod -> pod.running)
                .forEach(pod -> clock.schedule(START_MILLIS / 2, pod::connect));
    }

    List<String> getPodIds() {
        return List.copyOf(pods.keySet());
    }

    void killPod(String id, FailureReason reason) {
        Pod pod = pods.remove(id);
        if (pod != null) {
            runningPodCount -= pod.running ? 1 : 0;
            pod.termination.complete(null);
            coordinators.forEach(coordinator ->
                    coordinator.onExecutorLost(id, reason, RedactableText.ofSafe("The pod was killed.")));
        }
    }

    @Override
    public List<ExecutorSpec> listExistingExecutors() {
        return pods.values().stream()
                .filter(pod -> !pod.stopping)
                .map(pod -> pod.spec)
                .toList();
    }

    @Override
    public void startExecutor(ExecutorSpec executor) {
        Pod pod = new Pod(executor);
        startedExecutors.add(executor);
        pods.put(executor.id(), pod);
        peakPodCount = Math.max(peakPodCount, listExistingExecutors().size());
        clock.schedule(START_MILLIS, pod::startContainer);
    }

    @Override
    public void stopExecutor(String id) {
        if (pods.containsKey(id)) {
            pods.get(id).stopping = true;
            clock.schedule(STOP_MILLIS, () -> killPod(id, FailureReason.ExecutorLost));
        }
    }

    @Override
    public CompletableFuture<?> stopAllExecutors() {
        pods.keySet().forEach(this::stopExecutor);
        return CompletableFuture.allOf(
                pods.values().stream().map(pod -> pod.termination).toArray(CompletableFuture<?>[]::new));
    }

    private final class Pod {
        private final ExecutorSpec spec;
        private final CompletableFuture<Void> termination = new CompletableFuture<>();
        private final Map<TaskAttempt, TaskBehavior> attempts = new HashMap<>();
        private Coordinator coordinator;
        private QueryDefinition query;
        private boolean running;
        private boolean stopping;

        Pod(ExecutorSpec spec) {
            this.spec = spec;
        }

        void startContainer() {
            if (failsToStart.test(spec)) {
                killPod(spec.id(), FailureReason.ExecutorLost);
            } else if (!termination.isDone() && runningPodCount >= quota) {
                clock.schedule(START_MILLIS, this::startContainer);
            } else if (!termination.isDone()) {
                runningPodCount++;
                running = true;
                connect();
            }
        }

        void connect() {
            Coordinator latestCoordinator = coordinators.getLast();
            if (termination.isDone() || latestCoordinator == coordinator) {
                return;
            }
            if (latestCoordinator.getCompletion().isDone()) {
                stopExecutor(spec.id());
                return;
            }
            if (coordinator != null) {
                coordinator.onExecutorLost(
                        spec.id(), FailureReason.ExecutorLost, RedactableText.ofSafe("The stream was closed."));
            }
            coordinator = latestCoordinator;
            latestCoordinator.onExecutorConnected(spec.id(), instruction -> {
                if (coordinator == latestCoordinator) {
                    handleInstruction(instruction);
                }
            });
        }

        private void handleInstruction(Instruction instruction) {
            switch (instruction) {
                case Instruction.Open open -> query = open.query();
                case Instruction.Plan plan ->
                    startTask(
                            plan.attempt(),
                            "",
                            () -> new TaskOutcome.Planned(plan.attempt(), "v1", planningTaskRunner.apply(plan)));
                case Instruction.Run run ->
                    startTask(
                            run.attempt(),
                            run.task().query(),
                            () -> new TaskOutcome.Finished(run.attempt(), "v1", taskRunner.apply(query, run)));
                case Instruction.Cancel(TaskAttempt attempt) -> {
                    if (attempts.containsKey(attempt) && attempts.get(attempt).cancellable) {
                        attempts.remove(attempt);
                        reportOutcome(new TaskOutcome.Failed(
                                attempt, FailureReason.Cancelled, RedactableText.ofSafe("Cancelled.")));
                    }
                }
            }
        }

        private void startTask(TaskAttempt attempt, String sql, Supplier<TaskOutcome> work) {
            LaunchedTask task = new LaunchedTask(spec, attempt, sql, attempts.size(), clock.getCurrentTimeMillis());
            TaskBehavior behavior = taskBehaviors.apply(task);
            launchedTasks.add(task);
            attempts.put(attempt, behavior);
            clock.schedule(behavior.millis, () -> {
                if (attempts.remove(attempt) != null && !termination.isDone()) {
                    try {
                        reportOutcome(behavior.outcomeTransform.apply(work.get()));
                    } catch (QueryFailure | StorageException e) {
                        reportOutcome(new TaskOutcome.Failed(
                                attempt,
                                FailureClassifier.classify(e).getReason(),
                                FailureClassifier.classify(e).getText()));
                    }
                }
            });
        }

        private void reportOutcome(TaskOutcome outcome) {
            Coordinator receiver = coordinator;
            network.accept(() -> receiver.onTaskFinished(spec.id(), outcome));
        }
    }
}
