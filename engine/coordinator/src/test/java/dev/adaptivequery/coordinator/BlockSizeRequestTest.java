package dev.adaptivequery.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.coordinator.ScriptedPlanner.Round;
import dev.adaptivequery.planner.Decision;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Stage 1 writes the numbers 0 to 19 as one block each: ten blocks of 2 bytes and ten of 3 bytes. */
class BlockSizeRequestTest {
    private final Simulation simulation =
            new Simulation("{}", ScriptedPlanner.of(Round.of(4), Round.of(1)).withBlockSizeRequests());

    @Test
    void thePlannerReceivesTheSizesThatItRequests() {
        simulation.runToCompletion();

        simulation.assertExactAnswer();
        assertThat(simulation.decisions)
                .extracting(Decision::message)
                .containsExactly("Round 0", "20 blocks, 50 bytes");
    }

    @Test
    void anOutageWhileReadingTheSizesPausesTheQuery() {
        AtomicBoolean outageInjected = new AtomicBoolean();
        simulation.requestHooks = (_, _) -> (operation, key, _) -> {
            if (operation.equals("get") && key.endsWith(".index") && !outageInjected.getAndSet(true)) {
                throw Simulation.createOutageException();
            }
        };

        simulation.runToCompletion();

        simulation.assertExactAnswer();
        assertThat(simulation.statuses).anyMatch(status -> status.message().startsWith("Waiting for storage"));
        assertThat(simulation.decisions)
                .extracting(Decision::message)
                .containsExactly("Round 0", "20 blocks, 50 bytes");
    }
}
