package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;
import java.util.Set;

/** How a stage partitions its output rows. */
public record Partitioning(
        @JsonProperty("kind") Kind kind,
        @JsonProperty("count") int partitionCount,
        @JsonProperty("keys") List<Column> keys,
        @JsonProperty("order") List<SortKey> order,
        @JsonProperty("nullsScattered") boolean nullsScattered) {
    public static final Partitioning SINGLE = new Partitioning(Kind.SINGLE, 1, List.of(), List.of(), false);
    public static final Partitioning BROADCAST = new Partitioning(Kind.BROADCAST, 1, List.of(), List.of(), false);

    public enum Kind {
        SINGLE,
        BROADCAST,
        HASH,
        RANGE,
        ROUND_ROBIN
    }

    public static Partitioning hash(List<Column> keys, int partitionCount) {
        return new Partitioning(Kind.HASH, partitionCount, keys, List.of(), false);
    }

    public static Partitioning range(List<SortKey> order, int partitionCount) {
        return new Partitioning(Kind.RANGE, partitionCount, SortKey.getColumns(order), order, false);
    }

    public static Partitioning roundRobin(int partitionCount) {
        return new Partitioning(Kind.ROUND_ROBIN, partitionCount, List.of(), List.of(), false);
    }

    public Partitioning withScatteredNulls() {
        return new Partitioning(kind, partitionCount, keys, order, true);
    }

    /**
     * Hashes twice, because DuckDB's hash tables use the low bits of {@code hash}, which would collide within a
     * partition.
     */
    public String getHashSql() {
        return "hash(hash(" + Column.joinSql(keys) + "))";
    }

    Distribution toDistribution(boolean single) {
        Distribution.Hashing hashing = kind == Kind.HASH
                ? new Distribution.Hashing(keys.stream().map(Set::of).toList(), partitionCount, nullsScattered)
                : null;
        return new Distribution(single, hashing, kind == Kind.RANGE);
    }
}
