package dev.adaptivequery.planner.plan;

import java.util.Locale;

/** A side of a join, in the order of its children. */
public enum Side {
    LEFT,
    RIGHT;

    public static Side ofChild(int index) {
        return index == 0 ? LEFT : RIGHT;
    }

    public Side getOpposite() {
        return this == LEFT ? RIGHT : LEFT;
    }

    public String getLabel() {
        return name().toLowerCase(Locale.ROOT);
    }
}
