package dev.adaptivequery.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResubmissionActionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Running   | parameters: {a: 2.0}                                       | false | ATTACH
            Suspended | '{parameters: {a: 2}, suspend: true, executors: {max: 3}}' | false | ATTACH
            Running   | parameters: {a: 3}                                         | false | REJECT_DIFFERENT
            Running   | '{parameters: {a: 2}, executors: {cpu: 2}}'                | false | REJECT_DIFFERENT
            Succeeded | parameters: {a: 2}                                         | false | REJECT_FINISHED
            Failed    | parameters: {a: 2}                                         | false | REJECT_FINISHED
            Running   | parameters: {a: 2}                                         | true  | REPLACE
            """)
    void selectsTheAction(Phase phase, String stored, boolean replace, ResubmissionAction expected) {
        AdaptiveQuery existing = new AdaptiveQuery();
        existing.setSpec(AdaptiveQuerySpec.parse(stored));
        existing.setStatus(AdaptiveQueryStatus.builder().phase(phase).build());

        assertThat(ResubmissionAction.of(existing, AdaptiveQuerySpec.parse("parameters: {a: 2}"), replace))
                .isEqualTo(expected);
    }
}
