package dev.adaptivequery.protocol;

/** The version of the messages between coordinator and executor. Both ends of a connection must have the same one. */
public final class ProtocolVersion {
    /** The version of release 0.1.0, which neither sends nor logs a version. */
    public static final int INITIAL = 1;

    /**
     * Increment this for a change to a plan, to a task, or to an object that executors exchange through storage. A new
     * metric, store option or message kind that the other end can safely skip needs no new version.
     */
    public static final int CURRENT = 2;

    private ProtocolVersion() {}
}
