package dev.adaptivequery.operator.pods;

import dev.adaptivequery.api.settings.SettingsResolver;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.coordinator.executor.ExecutorSpec;
import dev.adaptivequery.operator.config.OperatorConfig;
import dev.adaptivequery.operator.rpc.ExecutorStream;
import dev.adaptivequery.protocol.Instruction;
import dev.adaptivequery.types.QueryFailure;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;

/** Runs a pool on the test's thread with a manual clock, and records what the pool reports. */
final class PodPoolFixture implements PodPoolListener {
    static final String IMAGE = "executor:2";
    static final String RUNNING =
            "startTime: '2026-01-01T00:00:00Z', containerStatuses: [{name: executor, state: {running: {}}}]";
    static final ObjectMeta QUERY = new ObjectMetaBuilder()
            .withName("q")
            .withNamespace("default")
            .withUid("12345678")
            .withCreationTimestamp("2026-01-01T00:00:00Z")
            .build();
    private static final Duration START_DEADLINE = Duration.ofSeconds(5);

    final FakePodApi api = new FakePodApi();
    final List<String> events = new ArrayList<>();
    final List<QueryFailure> failures = new ArrayList<>();
    final ExecutorPodFactory podFactory = new ExecutorPodFactory(
            QUERY,
            SettingsResolver.resolve(AdaptiveQuerySpec.parse("{sql: SELECT 1, output: {previewRows: 1}}"))
                    .executors(),
            new OperatorConfig(
                    "operator",
                    Set.of(),
                    Map.of(),
                    "",
                    null,
                    null,
                    new OperatorConfig.Executors(IMAGE, "Never", List.of(), 0, 0)),
            "token",
            "certificate");
    /** At most two executors across all queries. */
    final ExecutorSlots slots = new ExecutorSlots(2, _ -> 0);

    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private final Queue<Runnable> timerTasks = new ArrayDeque<>();
    private Instant now = Instant.EPOCH;
    private PodPool pool;

    static ExecutorSpec createSpec(String executorId) {
        return new ExecutorSpec(executorId, null, 1 << 30, 1, IMAGE);
    }

    /** Opens the pool on first use, so that a test can add existing pods before. */
    PodPool getPool() {
        if (pool == null) {
            pool = new PodPool(
                    QUERY,
                    podFactory,
                    START_DEADLINE,
                    this,
                    new PodPoolContext(api, slots, () -> now, tasks::add, timerTasks::add));
        }
        return pool;
    }

    void runEventLoop() {
        while (!tasks.isEmpty()) {
            tasks.remove().run();
        }
    }

    /** Handles the queued events, and then ticks once for each second. */
    void advanceSeconds(int seconds) {
        runEventLoop();
        for (int i = 0; i < seconds; i++) {
            now = now.plusSeconds(1);
            Optional.ofNullable(timerTasks.poll()).ifPresent(Runnable::run);
            runEventLoop();
        }
    }

    void startExecutors(String... executorIds) {
        Stream.of(executorIds).map(PodPoolFixture::createSpec).forEach(getPool()::startExecutor);
        runEventLoop();
    }

    ExecutorStream connectExecutor(String executorId) {
        ExecutorStream stream = new FakeStream(executorId);
        getPool().onStreamOpened(stream);
        runEventLoop();
        return stream;
    }

    /** Starts and connects an executor, and clears the recorded events and requests. */
    ExecutorStream startConnectedExecutor(String executorId) {
        startExecutors(executorId);
        api.setStatus(executorId, RUNNING);
        ExecutorStream stream = connectExecutor(executorId);
        events.clear();
        api.requests.clear();
        return stream;
    }

    @Override
    public void onExecutorConnected(ExecutorStream stream) {
        events.add("connected " + stream.getExecutorId());
    }

    @Override
    public void onExecutorStarted(Duration startupTime) {
        events.add("started in " + startupTime.toSeconds() + " s");
    }

    @Override
    public void onExecutorLost(String executorId, String podName, QueryFailure cause) {
        events.add("lost " + executorId + ": " + cause.getMessage());
    }

    @Override
    public void onExecutorDiscarded(String executorId, String podName, int executorVersion) {
        events.add("discarded " + executorId);
    }

    @Override
    public void onPendingReasonChanged(PendingReason pendingReason) {
        events.add(pendingReason == null ? "not pending" : "pending: " + pendingReason.reason());
    }

    @Override
    public void onPoolFailed(QueryFailure failure) {
        failures.add(failure);
    }

    private final class FakeStream implements ExecutorStream {
        private final String executorId;

        FakeStream(String executorId) {
            this.executorId = executorId;
        }

        @Override
        public String getExecutorId() {
            return executorId;
        }

        @Override
        public void requestExit() {
            events.add("exit " + executorId);
        }

        @Override
        public void requestReconnect() {
            events.add("reconnect " + executorId);
        }

        @Override
        public void send(Instruction instruction) {
            throw new AssertionError("Only the coordinator sends instructions");
        }
    }
}
