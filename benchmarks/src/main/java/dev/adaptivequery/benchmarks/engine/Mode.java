package dev.adaptivequery.benchmarks.engine;

/** What the time of a query includes. */
public enum Mode {
    WARM("warm: one process on local files, after one small query"),
    FRESH("fresh: a whole process for each query, on local files"),
    JOB("job for job: kubectl apply to Complete, or a whole Spark application, on files in S3");

    private final String description;

    Mode(String description) {
        this.description = description;
    }

    public String getDescription() {
        return description;
    }
}
