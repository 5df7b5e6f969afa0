package dev.adaptivequery.shuffle;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.storage.Location;

/** The keys under one query's prefix. {@code docs/storage-format.md} describes the objects. */
public record QueryLayout(@JsonProperty("root") Location root) {
    public Location getLogDirectory() {
        return root.resolve("log/");
    }

    public Location getLogEntry(int sequenceNumber) {
        return getLogDirectory().resolve(Integer.toString(sequenceNumber));
    }

    public Location getHistoryDirectory() {
        return root.resolve("history/");
    }

    /** Returns the directory of the objects that are deleted when the query ends. */
    public Location getWorkDirectory() {
        return root.resolve("work/");
    }

    /** Returns the directory of a planning attempt's scan manifests, which are named by scan id. */
    public Location getScanDirectory(TaskAttempt planningAttempt) {
        return getWorkDirectory().resolve(planningAttempt.getName() + ".scans/");
    }

    public Location getMapData(TaskAttempt attempt) {
        return getWorkDirectory().resolve(attempt.getName() + ".data");
    }

    public Location getMapStatistics(TaskAttempt attempt) {
        return getWorkDirectory().resolve(attempt.getName() + ".statistics");
    }

    /** The epoch in the key prevents a fenced coordinator from overwriting its successor's index. */
    public Location getBlockIndex(int stage, int epoch) {
        return getWorkDirectory().resolve("s" + stage + "-e" + epoch + ".index");
    }
}
