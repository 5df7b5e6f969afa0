package dev.adaptivequery.executor.task;

import dev.adaptivequery.connector.spi.Connectors;
import dev.adaptivequery.connector.spi.KeyFilter;
import dev.adaptivequery.connector.spi.SplitRelation;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.planner.stage.FragmentInput;
import dev.adaptivequery.planner.stage.PartitionSpec;
import dev.adaptivequery.planner.stage.Task;
import dev.adaptivequery.planner.stage.TaskInput;
import dev.adaptivequery.protocol.Instruction;
import dev.adaptivequery.shuffle.FetchedBlock;
import dev.adaptivequery.shuffle.QueryLayout;
import dev.adaptivequery.shuffle.ShuffleReader;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.Cancellation;
import dev.adaptivequery.types.Column;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Downloads a task's inputs. A replicated input is downloaded once, and cached for the executor's later tasks. */
final class InputFetcher {
    private final TableScanReader scanReader;
    private final ShuffleReader shuffleReader;
    private final Path cacheDirectory;
    private final Map<CacheKey, LocalInput> cachedInputs = new ConcurrentHashMap<>();
    private final AtomicInteger directoryCount = new AtomicInteger();

    /** Scan ids are unique only within one planning step, which has its own {@code scanManifestDirectory}. */
    private record CacheKey(Location scanManifestDirectory, PartitionSpec partitionSpec) {}

    /** @param scan null for shuffle data */
    private record LocalInput(
            String query,
            long rowCount,
            long fetchedBytes,
            @Nullable SplitRelation scan) {}

    /**
     * @param withClause defines each input by its name; empty if there are no inputs
     * @param rowCount excludes replicated inputs
     */
    record FetchedInputs(
            String withClause, List<SplitRelation> scans, long rowCount, long tableBytes, long shuffleBytes) {}

    InputFetcher(Connectors connectors, StoreRegistry stores, QueryLayout layout, Path cacheDirectory) {
        this.scanReader = new TableScanReader(connectors, stores);
        this.shuffleReader = new ShuffleReader(stores, layout);
        this.cacheDirectory = cacheDirectory;
    }

    FetchedInputs fetchInputs(Instruction.Run run, Session session, Path directory, Cancellation cancellation) {
        Task task = run.task();
        List<String> definitions = new ArrayList<>();
        List<String> replicatedDefinitions = new ArrayList<>();
        List<SplitRelation> fetchedScans = new ArrayList<>();
        List<LocalInput> transferred = new ArrayList<>();
        long rowCount = 0;
        // The input with a runtime filter's keys precedes the scan that they prune.
        for (int index = 0; index < task.inputs().size(); index++) {
            FragmentInput input = task.inputs().get(index);
            TaskInput taskInput = task.taskInputs().get(index);
            List<KeyFilter> filters = input.keyQueries().stream()
                    .map(keys -> new KeyFilter(keys.column(), toWithClause(replicatedDefinitions) + keys.query()))
                    .toList();
            LocalInput local;
            if (input.replicated() && filters.isEmpty()) {
                // Another task may be waiting for this download, so this task's cancellation must not stop it.
                local = fetchCached(
                        new CacheKey(run.scanManifestDirectory(), taskInput.partitionSpec()),
                        () -> fetchInput(
                                run,
                                input,
                                taskInput.partitionSpec(),
                                filters,
                                session,
                                cacheDirectory,
                                new Cancellation()),
                        transferred);
            } else {
                local = fetchInput(run, input, taskInput.partitionSpec(), filters, session, directory, cancellation);
                transferred.add(local);
            }
            rowCount += input.replicated() ? 0 : local.rowCount();
            Optional.ofNullable(local.scan()).ifPresent(fetchedScans::add);
            String columns = input.columns().isEmpty() ? "" : "(" + Column.joinSql(input.columns()) + ")";
            String query = taskInput.condition() == null
                    ? local.query()
                    : "FROM (" + local.query() + ") WHERE " + taskInput.condition();
            String definition = input.name() + columns + " AS NOT MATERIALIZED (" + query + ")";
            definitions.add(definition);
            if (input.replicated()) {
                replicatedDefinitions.add(definition);
            }
        }
        return new FetchedInputs(
                toWithClause(definitions),
                fetchedScans,
                rowCount,
                sumBytes(transferred, true),
                sumBytes(transferred, false));
    }

    private LocalInput fetchCached(CacheKey key, Supplier<LocalInput> fetch, List<LocalInput> transferred) {
        return cachedInputs.computeIfAbsent(key, _ -> {
            LocalInput local = fetch.get();
            transferred.add(local);
            return local;
        });
    }

    private LocalInput fetchInput(
            Instruction.Run run,
            FragmentInput input,
            PartitionSpec partitionSpec,
            List<KeyFilter> filters,
            Session session,
            Path parentDirectory,
            Cancellation cancellation) {
        Path directory = parentDirectory.resolve("input-" + directoryCount.getAndIncrement());
        return switch (partitionSpec) {
            case PartitionSpec.SplitRange splits -> {
                TableScanReader.ScanInput scan = scanReader.fetchSplits(
                        session, run.scanManifestDirectory(), splits, filters, directory, cancellation);
                SplitRelation relation = scan.relation();
                yield new LocalInput(scan.query(), relation.getRowCount(), relation.getFetchedBytes(), relation);
            }
            case PartitionSpec.BlockRange _, PartitionSpec.MapRange _ ->
                toLocalInput(
                        input, shuffleReader.fetchBlocks(partitionSpec, run.inputStages(), directory, cancellation));
        };
    }

    private static LocalInput toLocalInput(FragmentInput input, List<FetchedBlock> blocks) {
        return new LocalInput(
                BlockFormat.createReadQuery(
                        input.columns(), blocks.stream().map(FetchedBlock::path).toList()),
                blocks.stream().mapToLong(FetchedBlock::rowCount).sum(),
                blocks.stream().mapToLong(FetchedBlock::bytes).sum(),
                null);
    }

    private static long sumBytes(List<LocalInput> inputs, boolean ofTables) {
        return inputs.stream()
                .filter(input -> (input.scan() != null) == ofTables)
                .mapToLong(LocalInput::fetchedBytes)
                .sum();
    }

    private static String toWithClause(List<String> definitions) {
        return definitions.isEmpty() ? "" : "WITH " + String.join(", ", definitions) + " ";
    }
}
