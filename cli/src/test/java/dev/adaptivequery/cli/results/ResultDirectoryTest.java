package dev.adaptivequery.cli.results;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.settings.SettingsResolver;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.cli.CliInvocation;
import dev.adaptivequery.cli.display.RowPrinter;
import dev.adaptivequery.storage.LocalFileStore;
import dev.adaptivequery.storage.Location;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResultDirectoryTest {
    @TempDir
    Path directory;

    private String runAndPrintRows(String sql, String output, RowPrinter.Format format, long limit) throws IOException {
        Files.writeString(directory.resolve("t.csv"), "id\n1\n2\n3\n");
        Path manifest = Files.writeString(directory.resolve("q.yaml"), """
                apiVersion: adaptivequery.dev/v1alpha1
                kind: AdaptiveQuery
                metadata: {name: q}
                spec:
                  tables: [{name: t, path: t.csv}]
                  output: {path: out, %s}
                  sql: >
                    %s
                """.formatted(output, sql));
        CliInvocation invocation = CliInvocation.run("run", manifest.toString(), "-o", "json");
        assertThat(invocation.exitCode()).as(invocation.err()).isZero();
        AdaptiveQuery query = new ObjectMapper().readValue(invocation.out(), AdaptiveQuery.class);
        StringWriter out = new StringWriter();
        new ResultDirectory(
                        new LocalFileStore(),
                        Location.local(directory.resolve("out")),
                        SettingsResolver.resolve(query.getSpec()),
                        query.getStatus().result().columns())
                .printRows(format, limit, new PrintWriter(out));
        return out.toString();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "format: parquet",
                "format: json",
                "format: csv",
                "format: csv, options: {sep: ';', header: false, compression: gzip, nullstr: NA}"
            })
    void printsTheSameRowsFromEveryFormat(String format) throws IOException {
        String sql =
                "SELECT id, ['a/b', '_c', NULL][id] AS part, ['x,\"y', '', NULL][id] AS note, '007' AS code FROM t";

        assertThat(runAndPrintRows(sql, format + ", partitionBy: [part]", RowPrinter.Format.csv, Long.MAX_VALUE)
                        .lines())
                .containsExactlyInAnyOrder("id,part,note,code", "1,a/b,\"x,\"\"y\",007", "2,_c,\"\",007", "3,,,007");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "json"})
    void jsonKeepsTypes(String format) throws IOException {
        String sql =
                "SELECT id + 9007199254740992 AS big, id > 1 AS flag, {'k': [id]} AS nested, '1' AS text, NULL::INT AS nothing FROM t ORDER BY id";

        assertThat(runAndPrintRows(sql, "format: " + format, RowPrinter.Format.json, 1)
                        .lines())
                .containsExactly(
                        "{\"big\":9007199254740993,\"flag\":false,\"nested\":{\"k\":[1]},\"text\":\"1\",\"nothing\":null}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"format: parquet", "format: json", "format: csv", "format: csv, options: {header: false}"})
    void printsEachOfTheColumnsWithOneName(String format) throws IOException {
        String sql = "SELECT id AS a, 'p' AS part, 2 AS a, 3 AS A, 4 AS a_1, 5 AS \" b\" FROM t WHERE id = 1";

        assertThat(runAndPrintRows(sql, "partitionBy: [part], " + format, RowPrinter.Format.csv, 9)
                        .lines())
                .containsExactly("a,part,a,A,a_1, b", "1,p,2,3,4,5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv", "json"})
    void readsAllColumnsFromTheFilesIfTheStatusOmitsThem(String format) throws IOException {
        String _ = runAndPrintRows("SELECT 1 AS a, 2 AS b", "format: " + format, RowPrinter.Format.csv, 9);
        StringWriter out = new StringWriter();

        new ResultDirectory(
                        new LocalFileStore(),
                        Location.local(directory.resolve("out")),
                        SettingsResolver.resolve(
                                AdaptiveQuerySpec.parse("{sql: x, output: {path: out, format: " + format + "}}")),
                        List.of())
                .printRows(RowPrinter.Format.csv, 9, new PrintWriter(out));

        assertThat(out.toString().lines()).containsExactly("a,b", "1,2");
    }

    @Test
    void jsonKeysAreUnique() throws IOException {
        assertThat(runAndPrintRows("SELECT 1 AS a, 2 AS a", "", RowPrinter.Format.json, 9)
                        .lines())
                .containsExactly("{\"a\":1,\"a_1\":2}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv", "json"})
    void matchesTheColumnsOfEarlierFilesByName(String format) throws IOException {
        String output = "mode: Append, mergeSchema: true, format: " + format;
        String _ = runAndPrintRows("SELECT 1 AS a, 2 AS b", output, RowPrinter.Format.csv, 9);

        assertThat(runAndPrintRows("SELECT 20 AS b, 30 AS c, 10 AS a", output, RowPrinter.Format.csv, 9)
                        .lines())
                .containsExactlyInAnyOrder("b,c,a", "2,,1", "20,30,10");
    }

    @Test
    void skipsTheFilesThatATableWouldSkip() throws IOException {
        for (String hidden : List.of(".old=1/part.parquet", "_temporary/part.parquet")) {
            Path file = directory.resolve("out").resolve(hidden);
            Files.createDirectories(file.getParent());
            Files.writeString(file, "not Parquet");
        }

        assertThat(runAndPrintRows("FROM t ORDER BY id", "", RowPrinter.Format.csv, 9)
                        .lines())
                .containsExactly("id", "1", "2", "3");
    }

    @Test
    void aTableIsAligned() throws IOException {
        assertThat(runAndPrintRows(
                                "SELECT ['日本', 'a' || chr(10), NULL][id] AS name, id * 50 AS total FROM t ORDER BY id",
                                "",
                                RowPrinter.Format.table,
                                9)
                        .lines())
                .containsExactly("name  total", "----  -----", "日本     50", "a\\n     100", "NULL    150");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv", "json"})
    void printsColumnsThatDoNotFitInTheStatus(String format) throws IOException {
        List<String> names =
                IntStream.range(0, 300).mapToObj(index -> "c" + index).toList();
        String sql = names.stream()
                .map(name -> "id AS " + name)
                .collect(Collectors.joining(", ", "SELECT ", " FROM t WHERE id = 1"));

        assertThat(runAndPrintRows(sql, "partitionBy: [c299], format: " + format, RowPrinter.Format.csv, 9)
                        .lines())
                .containsExactly(String.join(",", names), "1,".repeat(299) + "1");
    }
}
