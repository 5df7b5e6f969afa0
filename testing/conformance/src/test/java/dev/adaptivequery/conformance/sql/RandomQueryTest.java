package dev.adaptivequery.conformance.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.Decision;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code -Dcases=N -Dseed=S} runs N cases from seed S on. A case depends on its seed alone. */
class RandomQueryTest {
    private static final int CASES_PER_DATASET = 50;

    @Test
    void randomQueriesTablesAndSettingsEqualDuckDb(@TempDir Path directory) {
        int firstSeed = Integer.getInteger("seed", 0);
        int endSeed = firstSeed + Integer.getInteger("cases", 200);
        Map<String, Integer> counts = new TreeMap<>();
        List<String> failures = new ArrayList<>();
        for (int dataset = firstSeed / CASES_PER_DATASET; dataset * CASES_PER_DATASET < endSeed; dataset++) {
            try (QueryHarness harness = new QueryHarness(Map.of(), directory.resolve("data-" + dataset))) {
                Random random = createRandom(-1 - dataset);
                RandomQueryGenerator.TABLES.forEach(table -> harness.createTable(
                        table, 2 + random.nextInt(4) / 3, RandomQueryGenerator.generateTable(random)));
                for (int seed = Math.max(firstSeed, dataset * CASES_PER_DATASET);
                        seed < Math.min(endSeed, (dataset + 1) * CASES_PER_DATASET);
                        seed++) {
                    try {
                        runCase(harness, seed).forEach(trait -> counts.merge(trait, 1, Integer::sum));
                    } catch (AssertionError | RuntimeException e) {
                        failures.add("seed " + seed);
                        System.out.println("Seed " + seed + " failed: " + e.getMessage());
                    }
                }
            }
        }
        System.out.println((endSeed - firstSeed) + " cases from seed " + firstSeed + ": " + counts);
        assertThat(failures).isEmpty();
        // These two fire about once in 200 cases, and then depend on which stage ends first.
        Set<AdaptiveRule> rare = endSeed - firstSeed < 2000
                ? Set.of(AdaptiveRule.LocalShuffleRead, AdaptiveRule.ReorderJoins)
                : Set.of();
        assertThat(counts)
                .containsKeys(Arrays.stream(AdaptiveRule.values())
                        .filter(rule -> !rare.contains(rule))
                        .map(AdaptiveRule::name)
                        .toArray(String[]::new));
        assertThat(counts.get("distributed")).isGreaterThan((endSeed - firstSeed) * 2 / 3);
    }

    private static Set<String> runCase(QueryHarness harness, int seed) {
        Random random = createRandom(seed);
        QueryHarness.QueryRun run = harness.assertMatchesOracle(
                new RandomQueryGenerator(random, harness.getOracle().getDatabase()).generateQuery(),
                RandomQueryGenerator.generateSettings(random));
        assertThat(run.getPlanText()).doesNotContain("OneTask");
        Set<String> traits =
                run.history().decisions().stream().map(Decision::rule).collect(Collectors.toCollection(HashSet::new));
        traits.add(run.getMaxTaskCount() > 1 ? "distributed" : "one task for each stage");
        return traits;
    }

    /** Scrambles the seed, because consecutive seeds start with nearly the same values. */
    private static Random createRandom(long seed) {
        return new Random(new SplittableRandom(seed).nextLong());
    }
}
