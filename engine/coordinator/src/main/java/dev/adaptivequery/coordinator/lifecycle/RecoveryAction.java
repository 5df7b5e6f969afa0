package dev.adaptivequery.coordinator.lifecycle;

import dev.adaptivequery.coordinator.log.QueryLifecycle;
import dev.adaptivequery.coordinator.log.QueryState;
import dev.adaptivequery.protocol.ProtocolVersion;

/** What a coordinator does after it has read the log. */
enum RecoveryAction {
    /** Reports the logged end again, and cleans up. */
    TERMINATE,
    /** Stops without side effects, because another coordinator owns the query. */
    ABANDON,
    COMMIT,
    LOG_PENDING_END,
    SUSPEND,
    /** Fails a query that hits the same fault in every epoch, or that crashes the operator. */
    FAIL_AT_RESUME_LIMIT,
    START,
    RESUME,
    /** Plans again, because the logged plan and the work files belong to another protocol version. */
    RESTART;

    static final int MAX_CONSECUTIVE_RESUMES = 30;

    static RecoveryAction select(
            QueryState query, boolean superseded, boolean hasPendingEnd, boolean suspended, boolean explainOnly) {
        QueryLifecycle lifecycle = query.getLifecycle();
        RecoveryAction forwardAction = switch (lifecycle) {
            case QueryLifecycle.Pending _ -> START;
            case QueryLifecycle.Running _ when explainOnly -> RESUME;
            case QueryLifecycle.Planning _, QueryLifecycle.Running _ ->
                query.getExecutorTemplate().protocolVersion() == ProtocolVersion.CURRENT ? RESUME : RESTART;
            case QueryLifecycle.Committing _ -> COMMIT;
            case QueryLifecycle.Ended _ -> TERMINATE;
        };
        if (forwardAction == TERMINATE) {
            return TERMINATE;
        }
        if (superseded) {
            return ABANDON;
        }
        if (forwardAction == COMMIT) {
            return COMMIT;
        }
        if (hasPendingEnd) {
            return LOG_PENDING_END;
        }
        if (suspended) {
            return SUSPEND;
        }
        return query.getTimeline().consecutiveResumeCount() >= MAX_CONSECUTIVE_RESUMES
                ? FAIL_AT_RESUME_LIMIT
                : forwardAction;
    }
}
