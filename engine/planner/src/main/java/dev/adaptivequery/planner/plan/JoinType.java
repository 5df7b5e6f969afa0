package dev.adaptivequery.planner.plan;

import java.util.Optional;

/**
 * The optimizations that each join type allows. A side whose rows are emitted when unmatched, or at most once, must not
 * be replicated. DuckDB's RIGHT_SEMI and RIGHT_ANTI are imported as SEMI and ANTI with the sides swapped.
 */
public enum JoinType {
    INNER("INNER JOIN", Sides.BOTH, Sides.BOTH, Sides.BOTH),
    LEFT("LEFT JOIN", Sides.RIGHT, Sides.LEFT, Sides.RIGHT),
    RIGHT("RIGHT JOIN", Sides.LEFT, Sides.RIGHT, Sides.LEFT),
    FULL("FULL JOIN", Sides.NEITHER, Sides.NEITHER, Sides.NEITHER),
    SEMI("SEMI JOIN", Sides.RIGHT, Sides.LEFT, Sides.BOTH),
    ANTI("ANTI JOIN", Sides.RIGHT, Sides.LEFT, Sides.RIGHT),
    /** Adds a column that says whether a left row has a match, as {@code IN} and {@code EXISTS} do. */
    MARK("JOIN BY (TYPE MARK)", Sides.RIGHT, Sides.NEITHER, Sides.RIGHT),
    /** A left join for a scalar subquery: a second match is an error. */
    SINGLE("JOIN BY (TYPE SINGLE)", Sides.RIGHT, Sides.LEFT, Sides.RIGHT),
    ASOF_INNER("ASOF JOIN", Sides.RIGHT, Sides.LEFT, Sides.BOTH),
    ASOF_LEFT("ASOF LEFT JOIN", Sides.RIGHT, Sides.LEFT, Sides.RIGHT),
    ASOF_SEMI("ASOF SEMI JOIN", Sides.RIGHT, Sides.LEFT, Sides.BOTH),
    ASOF_ANTI("ASOF ANTI JOIN", Sides.RIGHT, Sides.LEFT, Sides.RIGHT);

    private enum Sides {
        NEITHER,
        LEFT,
        RIGHT,
        BOTH;

        boolean contains(Side side) {
            return this == BOTH || this == (side == Side.LEFT ? LEFT : RIGHT);
        }
    }

    private final String sql;
    private final Sides broadcast;
    private final Sides split;
    private final Sides discarded;

    JoinType(String sql, Sides broadcast, Sides split, Sides discarded) {
        this.sql = sql;
        this.broadcast = broadcast;
        this.split = split;
        this.discarded = discarded;
    }

    public String getSql() {
        return sql;
    }

    /** The same join with its sides swapped, if DuckDB has it. */
    public Optional<String> getMirroredSql() {
        return switch (this) {
            case INNER, FULL -> Optional.of(sql);
            case LEFT -> Optional.of(RIGHT.sql);
            case RIGHT -> Optional.of(LEFT.sql);
            case SEMI, ANTI -> Optional.of("JOIN BY (TYPE RIGHT_" + name() + ")");
            case MARK, SINGLE, ASOF_INNER, ASOF_LEFT, ASOF_SEMI, ASOF_ANTI -> Optional.empty();
        };
    }

    public boolean canBroadcast(Side side) {
        return broadcast.contains(side);
    }

    public boolean canSplit(Side side) {
        return split.contains(side);
    }

    /** Whether unmatched rows of {@code side} do not affect the result, so that a runtime filter can remove them. */
    public boolean discardsUnmatched(Side side) {
        return discarded.contains(side);
    }

    public boolean isAsOf() {
        return sql.startsWith("ASOF");
    }

    public boolean returnsRightColumns() {
        return this != SEMI && this != ANTI && this != MARK && this != ASOF_SEMI && this != ASOF_ANTI;
    }

    /** Whether this side's columns are NULL in the other side's unmatched rows. */
    public boolean isNullPadded(Side side) {
        return returnsRightColumns() && !discardsUnmatched(side.getOpposite());
    }
}
