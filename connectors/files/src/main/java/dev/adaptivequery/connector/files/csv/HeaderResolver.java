package dev.adaptivequery.connector.files.csv;

import static java.util.stream.Collectors.toSet;

import dev.adaptivequery.connector.files.text.TextFailures;
import dev.adaptivequery.types.QueryFailure;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Decides for each file of a table whether it has a header, using the other files where its own evidence is inconclusive. */
final class HeaderResolver {
    private final List<CsvSample> samples;
    private final boolean hasDeclaredColumns;
    private final Optional<CsvSample> headerFile;
    private final Optional<CsvSample> headerlessFile;
    private final Set<String> headerNames;
    private final boolean hasCommonFirstRecord;

    /** @param samples all opened files of the table */
    HeaderResolver(List<CsvSample> samples, boolean hasDeclaredColumns) {
        this.samples = samples;
        this.hasDeclaredColumns = hasDeclaredColumns;
        headerFile = filterByRole(RecordRole.HEADER).findFirst();
        headerlessFile = filterByRole(RecordRole.ROW).findFirst();
        headerNames = filterByRole(RecordRole.HEADER)
                .flatMap(sample -> getNames(sample).stream())
                .collect(toSet());
        hasCommonFirstRecord = samples.size() > 1
                && samples.stream()
                                .map(sample -> sample.layout().firstRecord().fields())
                                .distinct()
                                .count()
                        == 1;
    }

    /** @throws QueryFailure if the files do not show whether {@code sample} has a header */
    boolean hasHeader(CsvSample sample) {
        RecordRole role = sample.layout().firstRecordRole();
        if (role == RecordRole.HEADER) {
            return true;
        }
        Set<String> names = getNames(sample);
        if (headerFile.isPresent()) {
            if (role == RecordRole.UNKNOWN
                    ? Collections.disjoint(names, headerNames)
                    : names.isEmpty() || !headerNames.containsAll(names)) {
                throw createMismatchFailure(sample, headerFile.get());
            }
            return true;
        }
        CsvWriterKind writerKind = sample.layout().writerKind();
        if (headerlessFile.isPresent() || writerKind == CsvWriterKind.HIVE) {
            return false;
        }
        // Spark writes no header by default, whereas this engine writes one.
        boolean conventional = role == RecordRole.UNKNOWN && writerKind != CsvWriterKind.SPARK && !hasDeclaredColumns;
        if (!conventional && !(role == RecordRole.UNKNOWN && hasCommonFirstRecord)) {
            throw TextFailures.createInvalidFile(
                    sample.file(),
                    "line %d %scould be a header or a row. Set the option header."
                            .formatted(
                                    sample.layout().firstRecord().lineNumber(),
                                    hasDeclaredColumns ? "has none of the declared names, and " : ""));
        }
        // Files without a header each seem to have a different one.
        Set<String> firstNames = getNames(samples.getFirst());
        if (!firstNames.containsAll(names) && !names.containsAll(firstNames)) {
            throw createMismatchFailure(sample, samples.getFirst());
        }
        return true;
    }

    private Stream<CsvSample> filterByRole(RecordRole role) {
        return samples.stream().filter(sample -> sample.layout().firstRecordRole() == role);
    }

    private static Set<String> getNames(CsvSample sample) {
        return sample.layout().firstRecord().getNames();
    }

    private static QueryFailure createMismatchFailure(CsvSample sample, CsvSample other) {
        return TextFailures.createInvalidFile(
                sample.file(),
                "line %d does not match the header of %s. Set the option header to say whether the files have one."
                        .formatted(
                                sample.layout().firstRecord().lineNumber(),
                                other.file().location()));
    }
}
