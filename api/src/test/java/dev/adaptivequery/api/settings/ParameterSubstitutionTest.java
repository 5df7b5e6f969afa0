package dev.adaptivequery.api.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.api.validation.InvalidSpecException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParameterSubstitutionTest {
    private static QuerySettings resolveSettings(String parameters, String path, String key) {
        return SettingsResolver.resolve(AdaptiveQuerySpec.parse("""
                sql: FROM t
                parameters: {%1$s}
                tables: [{name: t, path: '%2$s'}]
                output: {path: '%2$s', idempotencyKey: '%3$s'}
                """.formatted(parameters, path, key)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            day: "2026-01-31"       | sales/day=$day/        | sales/day=2026-01-31/
            day: "31"               | ${day}_a/$day_a/$DAY   | 31_a/$day_a/31
            day: 1, days: 2         | $day/$days             | 1/2
            a: 2.0, b: 1.5, c: true | $a-$b-$c               | 2-1.5-true
            a: 20260131000          | s3://b-$a/             | s3://b-20260131000/
            a: "$b", b: 1           | x/$a                   | x/$b
            a: "1,2"                | {x,z}/${a}/$a/*.csv    | {x,z}/1,2/1,2/*.csv
            a: 1                    | $other/${other}/a$/${a | $other/${other}/a$/${a
            """)
    void substitutesPathsAndTheKey(String parameters, String template, String expected) {
        QuerySettings settings = resolveSettings(parameters, template, template);

        assertThat(settings.tables().getFirst().path()).isEqualTo(expected);
        assertThat(settings.output().path()).isEqualTo(expected);
        assertThat(settings.output().idempotencyKey()).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a/b", "..", ".", "", " ", "*", "a?", "[0-9]", "{a,b}", "a,b", "a\\nb"})
    void rejectsAValueThatChangesThePathsStructure(String value) {
        assertThatThrownBy(() -> resolveSettings("day: \"" + value + "\"", "sales/{x,$day}/", "key"))
                .isInstanceOf(InvalidSpecException.class)
                .hasMessageContainingAll(
                        "spec.tables[0].path: the value of $day", "spec.output.path: the value of $day");
    }

    @Test
    void theKeyTakesAnyValueThatIsNotEmpty() {
        assertThat(resolveSettings("run: a/*", "out", "$run").output().idempotencyKey())
                .isEqualTo("a/*");
        assertThatThrownBy(() -> resolveSettings("run: ''", "out", "daily-$run"))
                .hasMessageContaining("spec.output.idempotencyKey: the value of $run must not be empty");
    }
}
