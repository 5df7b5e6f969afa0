/** Calls the planner with the logged state, and does the I/O that the planner needs. */
@NullMarked
package dev.adaptivequery.coordinator.planning;

import org.jspecify.annotations.NullMarked;
