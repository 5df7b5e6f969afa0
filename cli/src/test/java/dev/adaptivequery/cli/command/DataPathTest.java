package dev.adaptivequery.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataPathTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            clean               | ./clean/          | true
            clean/              | clean/day=1/      | true
            clean/day=1/a.csv   | clean             | true
            cleaner/            | clean             | false
            clean/day=2/        | clean/day=1/      | false
            clean/day=*/*.csv   | clean/day=1/      | true
            clean/**/*.csv      | clean/a/b/        | true
            clean/*.csv         | clean/summary/    | false
            {raw/a,clean/b}/    | clean/b/          | true
            raw/../clean        | clean             | true
            s3a://b/clean/      | s3://b/clean      | true
            s3://other/clean/   | s3://b/clean      | false
            s3://b/lake/clean/  | clean/day=1       | true
            clean/*.parquet     | s3://b/lake/clean | true
            raw/                | s3://b/lake/clean | false
            """)
    void detectsWhetherATableReadsAnOutputInACluster(String table, String output, boolean expected) {
        assertThat(DataPath.parse(table, null).mayReadFrom(DataPath.parse(output, null)))
                .isEqualTo(expected);
    }

    @Test
    void resolvesLocalPathsAgainstEachManifestsDirectory(@TempDir Path directory) throws IOException {
        Path first = Files.createDirectory(directory.resolve("first"));
        Files.createSymbolicLink(directory.resolve("link"), first);
        DataPath output = DataPath.parse("out/", first);

        assertThat(DataPath.parse("link/out/*.parquet", directory).mayReadFrom(output))
                .isTrue();
        assertThat(DataPath.parse("out/", directory).mayReadFrom(output)).isFalse();
    }
}
