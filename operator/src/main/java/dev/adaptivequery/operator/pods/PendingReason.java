package dev.adaptivequery.operator.pods;

/**
 * Why an executor's pod has not started.
 *
 * @param awaitsCapacity whether the pod only waits for quota, node resources or a slot, for which there is no deadline
 */
public record PendingReason(String reason, String message, boolean awaitsCapacity) {}
