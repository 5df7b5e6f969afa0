package dev.adaptivequery.types;

/** Why a query failed, under the names that {@code status.reason} uses. */
public enum FailureReason {
    /** A field, setting or option is wrong, or names a store or Secret that does not exist. */
    InvalidSpec(Category.USER_ERROR),
    /** The SQL does not parse or bind, or is not one query. */
    InvalidSql(Category.USER_ERROR),
    /** A path or bucket is missing, or a file cannot be read as its format. */
    InvalidInput(Category.USER_ERROR),
    /** A file changed or vanished while the query ran. */
    InputChanged(Category.USER_ERROR),
    /** The SQL raised an error on the data, such as a failed cast. */
    QueryError(Category.USER_ERROR),
    /** A store rejected the credentials. */
    AccessDenied(Category.USER_ERROR),
    /** The output's mode, its existing contents or {@code minRows} forbid the commit. */
    OutputRefused(Category.USER_ERROR),
    /** The query exceeds a documented limit. */
    LimitExceeded(Category.USER_ERROR),
    /** A task did not fit in the largest executor allowed. */
    OutOfMemory(Category.INSUFFICIENT_RESOURCES),
    /** A task filled the executor's scratch space. */
    OutOfScratch(Category.INSUFFICIENT_RESOURCES),
    /** The query ran past {@code activeDeadlineSeconds}. */
    DeadlineExceeded(Category.INSUFFICIENT_RESOURCES),
    /** A store stayed unreachable. */
    StorageUnavailable(Category.TRANSIENT),
    /** Executors repeatedly failed while running one task, or could not start. */
    ExecutorLost(Category.TRANSIENT),
    /** Data that the query had committed to shuffle storage is missing or corrupt. */
    ShuffleDataLost(Category.TERMINAL),
    /** The store rejected a request of a commit that may have started, so the rows may still appear. */
    CommitStateUnknown(Category.TERMINAL),
    /** The query was deleted or interrupted. */
    Cancelled(Category.TERMINAL),
    /** A fault in Adaptive Query or DuckDB. */
    InternalError(Category.TRANSIENT);

    private enum Category {
        USER_ERROR,
        INSUFFICIENT_RESOURCES,
        TRANSIENT,
        TERMINAL
    }

    private final Category category;

    FailureReason(Category category) {
        this.category = category;
    }

    /** Whether the same manifest on the same data would fail in the same way. */
    public boolean isUserError() {
        return category == Category.USER_ERROR;
    }

    /** Whether a task that fails for this reason is run again unchanged, up to {@code maxTaskAttempts}. */
    public boolean isRetryable() {
        return category == Category.TRANSIENT;
    }
}
