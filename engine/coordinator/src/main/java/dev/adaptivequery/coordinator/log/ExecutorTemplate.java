package dev.adaptivequery.coordinator.log;

/** The image and memory of the executors that a query starts, and the protocol version that the image implements. */
public record ExecutorTemplate(String image, int protocolVersion, long memoryBytes) {}
