package dev.adaptivequery.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.adaptivequery.cli.CliInvocation;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class SubmitCommandTest {
    @Test
    void dryRunOutputRoundTrips() throws IOException {
        String yaml = CliInvocation.run(
                        "submit",
                        "--dry-run",
                        "--sql",
                        "SELECT $a\n# not a comment",
                        "--table",
                        "t=raw/a=1/",
                        "--to",
                        "clean/",
                        "-n",
                        "data",
                        "--param",
                        "a=007",
                        "--param",
                        "b=7",
                        "--param",
                        "c=\"7\"",
                        "--param",
                        "d=1.10",
                        "--param",
                        "e=no",
                        "--param",
                        "f=1e3",
                        "--param",
                        "n=true",
                        "--param",
                        "g=",
                        "--conf",
                        "spark.sql.shuffle.partitions=4",
                        "--conf",
                        "executors.cpu=0.5")
                .out();

        assertThat(CliInvocation.runWithInput(yaml, "submit", "--dry-run", "-", "-o", "json")
                        .parseResources())
                .containsExactly(new ObjectMapper().readTree("""
                        {"apiVersion": "adaptivequery.dev/v1alpha1", "kind": "AdaptiveQuery",
                         "metadata": {"generateName": "query-", "namespace": "data"},
                         "spec": {"sql": "SELECT $a\\n# not a comment",
                                  "parameters": {"a": "007", "b": 7, "c": "7", "d": "1.10", "e": "no", "f": "1e3", "n": true, "g": ""},
                                  "tables": [{"name": "t", "path": "raw/a=1/"}], "output": {"path": "clean/"},
                                  "executors": {"cpu": "0.5"}, "shufflePartitions": 4}}"""));
    }

    @Test
    void rowsEnterTheStatusOnlyOnRequest() throws IOException {
        CliInvocation rejected = CliInvocation.run("submit", "--dry-run", "--sql", "SELECT 1");
        CliInvocation accepted =
                CliInvocation.run("submit", "--dry-run", "--sql", "SELECT 1", "--preview", "5", "-o", "json");

        assertThat(rejected.exitCode()).isEqualTo(2);
        assertThat(rejected.err()).contains("--to PATH", "--preview ROWS");
        assertThat(accepted.parseResources().getFirst().at("/spec/output")).hasToString("{\"previewRows\":5}");
    }

    @Test
    void optionsOverrideTheManifest() throws IOException {
        String manifest = """
                {apiVersion: adaptivequery.dev/v1alpha1, kind: AdaptiveQuery, metadata: {generateName: a-, namespace: own},
                 spec: {sql: x, parameters: {a: 1, b: 2}, tables: [{name: t, path: old, format: csv}], output: {path: out, mode: Append}}}""";

        JsonNode changed = CliInvocation.runWithInput(
                        manifest,
                        "submit",
                        "--dry-run",
                        "-",
                        "-o",
                        "json",
                        "--name",
                        "b",
                        "--param",
                        "b=3",
                        "--table",
                        "T=new",
                        "--to",
                        "there")
                .parseResources()
                .get(0);

        assertThat(changed.get("metadata")).hasToString("{\"name\":\"b\",\"namespace\":\"own\"}");
        assertThat(changed.get("spec")).hasToString("""
                {"sql":"x","parameters":{"a":1,"b":3},"tables":[{"name":"t","path":"new","format":"csv"}],"output":{"path":"there","mode":"Append"}}""");
        assertThat(CliInvocation.runWithInput(manifest, "submit", "--dry-run", "-", "-n", "other")
                        .err())
                .contains("is for namespace own");
    }
}
