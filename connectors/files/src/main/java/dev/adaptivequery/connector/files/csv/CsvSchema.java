package dev.adaptivequery.connector.files.csv;

import static dev.adaptivequery.types.PrimitiveType.NULL;
import static dev.adaptivequery.types.PrimitiveType.VARCHAR;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Streams;
import dev.adaptivequery.connector.files.text.TemporalFormat;
import dev.adaptivequery.connector.files.text.ValueProfile;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.Type;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The columns of a CSV table, and their position and notation in each file.
 *
 * @param failures why a file has no entry in {@code files}; thrown only if a scan reads that file
 */
record CsvSchema(List<Column> columns, Map<StoredObject, FileColumns> files, Map<StoredObject, QueryFailure> failures) {
    static final CsvSchema EMPTY = new CsvSchema(List.of(), Map.of(), Map.of());

    /** The name and value profile of each column of one file. */
    record FileColumns(CsvSample sample, boolean hasHeader, List<String> names, List<ValueProfile> profiles) {
        /** Resolves ambiguous notations by the file's other columns, as {@code 9,50} shows that {@code 1,250} is a fraction. */
        FileColumns narrowByFile() {
            Notations notations = Notations.of(profiles);
            // A point is a decimal separator by default, except with the semicolons of locales that use a comma.
            boolean prefersPoint = !sample.layout().getDialect().delimiter().equals(";")
                    || sample.layout().writerKind() != CsvWriterKind.UNKNOWN;
            return withProfiles(profiles.stream()
                    .map(notations::narrow)
                    .map(profile -> prefersPoint && profile.allowsPlainNumbers()
                            ? profile.narrow(Set.of("."), Set.of())
                            : profile)
                    .toList());
        }

        /** Removes the last columns if they have neither a name nor a value, as spreadsheets leave them. */
        FileColumns withoutUnusedColumns() {
            int count = names.size();
            while (hasHeader
                    && sample.size().complete()
                    && count > 1
                    && sample.layout().firstRecord().getField(count - 1).isEmpty()
                    && profiles.get(count - 1).valueTypes().isEmpty()) {
                count--;
            }
            return new FileColumns(sample, hasHeader, names.subList(0, count), profiles.subList(0, count));
        }

        FileColumns withProfiles(List<ValueProfile> newProfiles) {
            return new FileColumns(sample, hasHeader, names, newProfiles);
        }
    }

    /** The notations that some columns are certain to use. */
    private record Notations(Set<String> decimalSeparators, Set<TemporalFormat> temporalFormats) {
        static Notations of(Collection<ValueProfile> profiles) {
            return new Notations(
                    profiles.stream()
                            .flatMap(profile -> profile.findDecimalSeparator().stream())
                            .collect(toSet()),
                    profiles.stream()
                            .flatMap(profile -> profile.findTemporalFormat().stream())
                            .collect(toSet()));
        }

        ValueProfile narrow(ValueProfile profile) {
            return profile.narrow(decimalSeparators, temporalFormats);
        }
    }

    /** Matches the files' columns by name, and infers the type of each from all files. */
    static CsvSchema inferSchema(
            List<FileColumns> files, Map<StoredObject, QueryFailure> failures, boolean allVarchar) {
        Map<String, String> names = new LinkedHashMap<>();
        files.forEach(file -> file.names.forEach(name -> names.putIfAbsent(Column.normalizeName(name), name)));
        List<FileColumns> narrowedByFile =
                files.stream().map(FileColumns::narrowByFile).toList();

        // What a file leaves ambiguous, the same column of another file may resolve.
        Map<String, Notations> notations = ImmutableMap.copyOf(
                Maps.transformValues(groupProfiles(narrowedByFile).asMap(), Notations::of));
        List<FileColumns> narrowed = narrowedByFile.stream()
                .map(file -> file.withProfiles(Streams.zip(
                                file.names.stream(),
                                file.profiles.stream(),
                                (name, profile) -> requireNonNull(notations.get(Column.normalizeName(name)))
                                        .narrow(profile))
                        .toList()))
                .toList();

        SetMultimap<String, ValueProfile> profiles = groupProfiles(narrowed);
        boolean complete = files.stream().allMatch(file -> file.sample.size().complete());
        List<Column> columns = names.entrySet().stream()
                .map(entry -> {
                    Type type = ValueProfile.inferType(profiles.get(entry.getKey()));
                    return new Column(entry.getValue(), allVarchar || (type == NULL && !complete) ? VARCHAR : type);
                })
                .toList();
        return new CsvSchema(columns, Maps.uniqueIndex(narrowed, file -> file.sample.file()), Map.copyOf(failures));
    }

    private static SetMultimap<String, ValueProfile> groupProfiles(List<FileColumns> files) {
        SetMultimap<String, ValueProfile> profiles = HashMultimap.create();
        for (FileColumns file : files) {
            for (int index = 0; index < file.names.size(); index++) {
                profiles.put(Column.normalizeName(file.names.get(index)), file.profiles.get(index));
            }
        }
        return profiles;
    }

    FileColumns getFileColumns(StoredObject file) {
        QueryFailure failure = failures.get(file);
        if (failure != null) {
            throw failure;
        }
        return requireNonNull(files.get(file));
    }
}
