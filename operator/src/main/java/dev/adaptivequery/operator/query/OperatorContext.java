package dev.adaptivequery.operator.query;

import dev.adaptivequery.operator.config.OperatorConfig;
import dev.adaptivequery.operator.monitoring.OperatorMetrics;
import dev.adaptivequery.operator.pods.PodPoolContext;
import dev.adaptivequery.operator.rpc.OperatorIdentity;
import java.util.concurrent.Executor;

/**
 * The dependencies that all queries share.
 *
 * @param threadPool starts a virtual thread for each task, because calls to the API server or a store block
 */
public record OperatorContext(
        OperatorConfig config,
        OperatorIdentity identity,
        PodPoolContext pods,
        OperatorMetrics metrics,
        Executor threadPool) {}
