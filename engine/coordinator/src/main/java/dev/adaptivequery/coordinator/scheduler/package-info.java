/** Assigns tasks to executors, and decides how many executors to run. */
@NullMarked
package dev.adaptivequery.coordinator.scheduler;

import org.jspecify.annotations.NullMarked;
