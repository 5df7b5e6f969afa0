/** The executors of one query, and the interface through which they are started and stopped. */
@NullMarked
package dev.adaptivequery.coordinator.executor;

import org.jspecify.annotations.NullMarked;
