package dev.adaptivequery.executor.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.adaptivequery.analyzer.AnalysisRequest;
import dev.adaptivequery.analyzer.Analyzer;
import dev.adaptivequery.analyzer.catalog.ScanPlanner;
import dev.adaptivequery.analyzer.catalog.ScanPlanner.BoundQuery;
import dev.adaptivequery.analyzer.catalog.ScanPlanner.PlannedQuery;
import dev.adaptivequery.analyzer.statement.CurrentTimeMacros;
import dev.adaptivequery.connector.spi.TableSink;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.connector.spi.WritePlan;
import dev.adaptivequery.connector.spi.WriteRequest;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.planner.ImportedQuery;
import dev.adaptivequery.protocol.InputSnapshot;
import dev.adaptivequery.protocol.Instruction;
import dev.adaptivequery.protocol.IntermediateResult;
import dev.adaptivequery.protocol.PlanResult;
import dev.adaptivequery.protocol.QueryDefinition;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One attempt of a planning step. A query has one step for each PIVOT column whose values come from the data, and then
 * the final step.
 */
final class PlanningTask {
    private final Session session;
    private final Path directory;
    private final ScanPlanner scanPlanner;
    private final Analyzer analyzer;
    private final List<TableSource> referencedTables;

    PlanningTask(QueryDefinition definition, Session session, Path directory, ScanPlanner scanPlanner) {
        this.session = session;
        this.directory = directory;
        this.scanPlanner = scanPlanner;
        AnalysisRequest request = new AnalysisRequest(
                definition.sql(),
                definition.parameters(),
                definition.tables().stream().map(TableSource::name).toList(),
                definition.outputs().getFirst().partitionBy());
        this.analyzer = new Analyzer(request, session, directory);
        this.referencedTables = definition.tables().stream()
                .filter(table -> analyzer.readsTable(table.name()))
                .toList();
    }

    /** @param sinkFactory creates the sink of a result index */
    PlanResult planStep(Instruction.Plan instruction, IntFunction<TableSink> sinkFactory) {
        List<IntermediateResult> previousResults = instruction.previousResults();
        List<String> pivotColumns = analyzer.getDynamicPivotColumns();
        long currentTimeMicros = previousResults.isEmpty()
                ? ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now())
                : requireNonNull(previousResults.getFirst().snapshot()).currentTimeMicros();
        if (!pivotColumns.isEmpty()) {
            CurrentTimeMacros.createMacros(session, Instant.EPOCH.plus(currentTimeMicros, ChronoUnit.MICROS));
        }
        boolean finalStep = previousResults.size() == pivotColumns.size();
        if (finalStep) {
            checkInputsUnchanged(previousResults);
        }
        PlannedQuery<Analyzer.Analysis> planned = planQuery(previousResults, instruction.scanManifestDirectory());
        Analyzer.Analysis analysis = planned.value();
        return new PlanResult(
                new ImportedQuery(analysis.plan(), planned.scans(), analysis.decisions()),
                planned.inputFiles(),
                finalStep,
                finalStep ? planWrites(planned, sinkFactory) : List.of(),
                finalStep ? null : new InputSnapshot(currentTimeMicros, computeFingerprint(planned)));
    }

    /**
     * A file that was added after a PIVOT's values were found could hold a value that has no column. Planning each earlier
     * step again, on this step's listing, ignores changes to partitions that the PIVOT does not read.
     */
    private void checkInputsUnchanged(List<IntermediateResult> results) {
        for (int index = 0; index < results.size(); index++) {
            String expected = requireNonNull(results.get(index).snapshot()).fileFingerprint();
            if (!computeFingerprint(planQuery(results.subList(0, index), null)).equals(expected)) {
                throw QueryFailure.ofSafe(
                        FailureReason.InputChanged,
                        "The input files of PIVOT ... ON "
                                + analyzer.getDynamicPivotColumns().get(index)
                                + " changed after its values were found. Run the query again, or list the values with IN.");
            }
        }
    }

    private PlannedQuery<Analyzer.Analysis> planQuery(
            List<IntermediateResult> previousResults, @Nullable Location manifestDirectory) {
        List<List<String>> pivotValues =
                previousResults.stream().map(PlanningTask::getPivotValues).toList();
        return scanPlanner.planScans(
                referencedTables,
                schemaStubs -> {
                    Analyzer.Analysis analysis = analyzer.analyzeQuery(schemaStubs, pivotValues);
                    return new BoundQuery<>(analysis, analysis.scans());
                },
                manifestDirectory);
    }

    private List<WritePlan> planWrites(PlannedQuery<Analyzer.Analysis> planned, IntFunction<TableSink> sinkFactory) {
        return planned.value().plan().roots().stream()
                .map(write -> sinkFactory
                        .apply(write.resultIndex())
                        .planWrite(
                                session,
                                new WriteRequest(
                                        write.resultColumns(),
                                        referencedTables,
                                        planned.inputFiles(),
                                        planned.emptyTableNames(),
                                        directory.resolve("output-" + write.resultIndex()))))
                .toList();
    }

    /** A subquery after IN can return NULLs and duplicates, which get no column. */
    private static List<String> getPivotValues(IntermediateResult result) {
        return result.rows().stream()
                .map(List::getFirst)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    private static String computeFingerprint(PlannedQuery<?> planned) {
        Hasher hasher = Hashing.sha256().newHasher();
        planned.pinnedFiles().stream()
                .map(file -> file.location() + "\n" + file.etag() + "\n")
                .sorted()
                .forEach(line -> hasher.putString(line, UTF_8));
        return hasher.hash().toString();
    }
}
