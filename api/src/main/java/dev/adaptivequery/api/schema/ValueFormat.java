package dev.adaptivequery.api.schema;

/** The formats of fields that accept several JSON types, such as a size given as {@code 1024} or {@code 1Ki}. */
public enum ValueFormat {
    SIZE("a size above zero, such as 64Mi, 64MB, 64m or a number of bytes"),
    THRESHOLD("a size, such as 64Mi, 64MB, 64m or a number of bytes"),
    BROADCAST_THRESHOLD("auto, -1, or a size such as 64Mi, 64MB or 64m"),
    PARTITION_COUNT("auto, or an integer from 1 to " + ValueFormat.MAX_PARTITION_COUNT),
    CPU("a number of cores, such as 1, 0.5 or 500m"),
    NAME_LIST("a list of names, or a comma-separated string of names"),
    /** An object with user-defined keys whose values keep their JSON types. */
    VALUE_MAP("a map of names to values");

    public static final int MAX_PARTITION_COUNT = 100_000;

    /** The largest bound that a CRD can state, because Kubernetes stores bounds as doubles. */
    public static final long MAX_SAFE_INTEGER = (1L << 53) - 1;

    private final String description;

    ValueFormat(String description) {
        this.description = description;
    }

    /** Returns a noun phrase that completes "must be" in an error message. */
    public String getDescription() {
        return description;
    }
}
