package dev.adaptivequery.connector.spi;

/** How a commit treats the data that the output already contains. */
public enum OutputMode {
    ERROR_IF_EXISTS,
    APPEND,
    OVERWRITE,
    OVERWRITE_PARTITIONS,
    OVERWRITE_ALL;

    /** Whether existing files may remain beside the new ones, so that both must have one schema. */
    public boolean retainsData() {
        return this == APPEND || this == OVERWRITE_PARTITIONS;
    }
}
