package dev.adaptivequery.cli.exit;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.types.FailureReason;
import java.util.Arrays;

/** The exit codes in {@code docs/cli.md}. Scripts depend on them, so they are never renumbered. */
public final class ExitCode {
    public static final int SUCCESS = 0;
    public static final int INTERNAL_ERROR = 1;
    public static final int INVALID_ARGUMENT = 2;
    public static final int ALREADY_EXISTS = 3;
    public static final int NOT_FOUND = 4;
    public static final int CLUSTER_ERROR = 5;

    private ExitCode() {}

    /** An unknown reason, which a later release's operator may report, maps to {@link #INTERNAL_ERROR}. */
    public static int of(AdaptiveQueryStatus status) {
        if (status.phase() != Phase.Failed) {
            return SUCCESS;
        }
        return Arrays.stream(FailureReason.values())
                .filter(reason -> reason.name().equals(status.reason()))
                .mapToInt(ExitCode::of)
                .findFirst()
                .orElse(INTERNAL_ERROR);
    }

    public static int of(FailureReason reason) {
        return switch (reason) {
            case InternalError -> INTERNAL_ERROR;
            case InvalidSpec -> INVALID_ARGUMENT;
            case InvalidSql -> 10;
            case InvalidInput -> 11;
            case InputChanged -> 12;
            case QueryError -> 13;
            case AccessDenied -> 14;
            case OutputRefused -> 15;
            case LimitExceeded -> 16;
            case OutOfMemory -> 20;
            case OutOfScratch -> 21;
            case DeadlineExceeded -> 22;
            case StorageUnavailable -> 30;
            case ExecutorLost -> 31;
            case ShuffleDataLost -> 32;
            case CommitStateUnknown -> 33;
            case Cancelled -> 40;
        };
    }
}
