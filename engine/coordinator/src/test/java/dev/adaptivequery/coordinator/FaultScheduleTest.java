package dev.adaptivequery.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Set {@code -Dschedules=10000} to run more seeds. */
class FaultScheduleTest {
    @Test
    void everyScheduleEndsWithTheExactAnswerOrUnchangedOutputAndIsCleanedUp() {
        Map<FaultSchedule.Fault, Integer> scheduleCountByFault = new EnumMap<>(FaultSchedule.Fault.class);
        int scheduleCount = Integer.getInteger("schedules", 300);
        for (int seed = 0; seed < scheduleCount; seed++) {
            try {
                new FaultSchedule(seed).run().forEach(fault -> scheduleCountByFault.merge(fault, 1, Integer::sum));
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Seed " + seed + ": " + e.getMessage(), e);
            }
        }
        System.out.println("Of " + scheduleCount + " schedules, those with each fault: " + scheduleCountByFault);
        assertThat(scheduleCountByFault).containsOnlyKeys(FaultSchedule.Fault.values());
    }
}
