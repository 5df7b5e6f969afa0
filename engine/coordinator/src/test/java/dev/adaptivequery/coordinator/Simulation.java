package dev.adaptivequery.coordinator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.api.settings.SettingsResolver;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.api.status.QueryCondition;
import dev.adaptivequery.connector.committer.FileCommitterFactory;
import dev.adaptivequery.coordinator.history.QueryHistory;
import dev.adaptivequery.coordinator.lifecycle.CoordinatorDependencies;
import dev.adaptivequery.coordinator.log.QueryLog;
import dev.adaptivequery.coordinator.status.QueryListener;
import dev.adaptivequery.coordinator.submission.QuerySubmission;
import dev.adaptivequery.coordinator.submission.RuntimeSettings;
import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.protocol.ProtocolVersion;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.FailureReason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** The real coordinator, log and output commit, on a simulated clock, store and cluster. */
final class Simulation implements QueryListener {
    static final Location BUCKET = Location.s3("default", "s3://bucket/");
    static final String QUERY_DIRECTORY = "shuffle/team/query/";

    final SimulatedClock clock = new SimulatedClock();
    final SimulatedCluster cluster = new SimulatedCluster(clock);
    final NavigableMap<String, byte[]> objects;
    final StoreRegistry stores;
    final List<AdaptiveQueryStatus> statuses = new ArrayList<>();
    final List<Decision> decisions = new ArrayList<>();
    final List<OperatorProcess> processes = new ArrayList<>();

    /** Creates the hook that intercepts the storage requests of an operator process. */
    BiFunction<OperatorProcess, Integer, InMemoryObjectStore.RequestHook> requestHooks =
            (_, _) -> InMemoryObjectStore.RequestHook.NONE;

    RuntimeSettings runtimeSettings;
    String executorImage = "executor:1";

    private final QuerySettings settings;
    private final ScriptedPlanner planner;
    private final Random random;

    /** One operator process, from its start to its end. */
    static final class OperatorProcess {
        private final SimulatedEventLoop loop;
        Coordinator coordinator;
        volatile boolean killed;

        private OperatorProcess(SimulatedEventLoop loop) {
            this.loop = loop;
        }

        void kill() {
            killed = true;
            loop.close();
        }

        boolean hasEnded() {
            return killed || coordinator.getCompletion().isDone();
        }
    }

    /** @param spec YAML with the fields that differ from the defaults */
    Simulation(String spec, ScriptedPlanner planner) {
        this(spec, planner, new Random(0), new ConcurrentSkipListMap<>());
    }

    Simulation(String spec, ScriptedPlanner planner, Random random, NavigableMap<String, byte[]> objects) {
        this.settings = SettingsResolver.resolve(AdaptiveQuerySpec.parse(spec)
                .withDefaults(AdaptiveQuerySpec.parse("{sql: SELECT 1, output: {path: out, format: csv}}")));
        this.planner = planner;
        this.random = random;
        this.objects = objects;
        runtimeSettings = RuntimeSettings.of(settings);
        stores = StoreRegistry.of(
                Map.of("default", new InMemoryObjectStore(objects, InMemoryObjectStore.RequestHook.NONE)));
        cluster.taskRunner = new NumberTaskRunner(stores, random);
    }

    /** Starts an operator process, without stopping earlier ones. */
    OperatorProcess startOperator() {
        OperatorProcess process = new OperatorProcess(new SimulatedEventLoop(clock, () -> 1 + random.nextInt(20)));
        InMemoryObjectStore.RequestHook hook = requestHooks.apply(process, processes.size());
        StoreRegistry processStores =
                StoreRegistry.of(Map.of("default", new InMemoryObjectStore(objects, (operation, key, completed) -> {
                    if (!process.killed) {
                        hook.onRequest(operation, key, completed);
                    }
                    if (process.killed) {
                        throw new SimulatedEventLoop.ProcessKilledError();
                    }
                })));
        QuerySubmission submission = createSubmission(processStores);
        CoordinatorDependencies dependencies = new CoordinatorDependencies(
                process.loop,
                "w" + processes.size(),
                (_, _) -> planner,
                new FileCommitterFactory(Duration.ZERO, false));
        process.coordinator = new Coordinator(submission, runtimeSettings, cluster, this, dependencies);
        processes.add(process);
        cluster.registerCoordinator(process.coordinator);
        return process;
    }

    QuerySubmission createSubmission(StoreRegistry registry) {
        return new QuerySubmission(
                "query", settings, registry, BUCKET, BUCKET.resolve("shuffle"), "team/query", executorImage);
    }

    /** Makes the log look as if the previous release had started the query. */
    void downgradeLoggedProtocolVersion() {
        objects.computeIfPresent(
                QUERY_DIRECTORY + "log/0",
                (_, json) -> new String(json, UTF_8)
                        .replace("\"protocolVersion\":" + ProtocolVersion.CURRENT, "\"protocolVersion\":1")
                        .getBytes(UTF_8));
    }

    QueryLog loadLog() {
        QueryLog log = new QueryLog(stores, createSubmission(stores).getLayout(), "test");
        log.load();
        return log;
    }

    OperatorProcess getLatestOperator() {
        return processes.getLast();
    }

    void updateRuntimeSettings(RuntimeSettings newSettings) {
        runtimeSettings = newSettings;
        processes.forEach(process -> process.coordinator.updateRuntimeSettings(newSettings));
    }

    void setSuspended(boolean suspended) {
        updateRuntimeSettings(new RuntimeSettings(
                suspended,
                runtimeSettings.maxExecutors(),
                runtimeSettings.activeDeadline(),
                runtimeSettings.cancelled()));
    }

    void runUntil(BooleanSupplier condition) {
        if (processes.isEmpty()) {
            startOperator();
        }
        assertThat(clock.runUntil(condition, Duration.ofHours(2)))
                .as("The query hangs")
                .isTrue();
    }

    void runUntilStage(int stageId) {
        runUntil(() -> !getAttempts(stageId).isEmpty());
    }

    /** Runs until all operator processes have ended, and returns the last status. */
    AdaptiveQueryStatus runToCompletion() {
        runUntilIdle();
        return getStatus();
    }

    void runUntilIdle() {
        runUntil(() -> processes.stream().allMatch(OperatorProcess::hasEnded));
    }

    AdaptiveQueryStatus getStatus() {
        return statuses.getLast();
    }

    List<SimulatedCluster.LaunchedTask> getAttempts(int stageId) {
        return cluster.launchedTasks.stream()
                .filter(task -> task.attempt().stageId() == stageId)
                .toList();
    }

    QueryHistory readHistory() {
        return QueryHistory.read(stores, createSubmission(stores).getLayout()).orElseThrow();
    }

    /** Returns the rows that a reader of the output directory sees. */
    List<Integer> readOutputRows() {
        return readRows("out/");
    }

    List<Integer> readRows(String directory) {
        return listKeys(directory + "part-").stream()
                .flatMap(key -> new String(objects.get(key), UTF_8).lines())
                .map(Integer::valueOf)
                .toList();
    }

    List<String> listKeys(String prefix) {
        return objects.keySet().stream().filter(key -> key.startsWith(prefix)).toList();
    }

    void assertExactAnswer() {
        int rowCount = planner.getRowCount();
        assertThat(getStatus().phase()).as(getStatus().message()).isEqualTo(Phase.Succeeded);
        assertThat(getStatus().result().rows()).isEqualTo(rowCount);
        assertThat(readOutputRows().stream().sorted().toList())
                .isEqualTo(IntStream.range(0, rowCount).boxed().toList());

        assertCleanedUp();
    }

    void assertFailed(FailureReason reason, String message) {
        assertThat(getStatus().phase()).isEqualTo(Phase.Failed);
        assertThat(getStatus().reason()).as(getStatus().message()).isEqualTo(reason.name());
        assertThat(getStatus().message()).contains(message);
        assertThat(getStatus().completionTime()).isNotNull();
        assertThat(getStatus().conditions()).extracting(QueryCondition::type).containsExactly(QueryCondition.FAILED);
        assertCleanedUp();
    }

    void assertCleanedUp() {
        assertThat(listKeys(QUERY_DIRECTORY + "work/")).isEmpty();
        assertThat(listKeys("out/_aq/staging/")).isEmpty();
        assertThat(cluster.listExistingExecutors()).isEmpty();
    }

    static StorageException createOutageException() {
        return new StorageException(StorageException.Kind.UNAVAILABLE, "The store is unavailable.");
    }

    @Override
    public void onStatusChanged(AdaptiveQueryStatus status) {
        statuses.add(status);
    }

    @Override
    public void onDecision(Decision decision) {
        decisions.add(decision);
    }
}
