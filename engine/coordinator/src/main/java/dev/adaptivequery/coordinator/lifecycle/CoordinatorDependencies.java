package dev.adaptivequery.coordinator.lifecycle;

import dev.adaptivequery.connector.spi.OutputCommitterFactory;
import dev.adaptivequery.coordinator.eventloop.EventLoop;
import dev.adaptivequery.coordinator.eventloop.ThreadedEventLoop;
import dev.adaptivequery.planner.ImportedQuery;
import dev.adaptivequery.planner.Planner;
import dev.adaptivequery.planner.PlannerSettings;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;

/**
 * The dependencies of a coordinator that a simulation replaces.
 *
 * @param coordinatorId unique among the coordinators of one query
 */
public record CoordinatorDependencies(
        EventLoop eventLoop,
        String coordinatorId,
        BiFunction<ImportedQuery, PlannerSettings, Planner> plannerFactory,
        OutputCommitterFactory committerFactory) {

    public static CoordinatorDependencies createDefault(String queryId, OutputCommitterFactory committerFactory) {
        return new CoordinatorDependencies(
                new ThreadedEventLoop("query-" + queryId),
                Integer.toString(ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE), Character.MAX_RADIX),
                Planner::of,
                committerFactory);
    }
}
