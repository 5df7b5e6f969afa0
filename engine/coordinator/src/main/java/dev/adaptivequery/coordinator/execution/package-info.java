/** Runs the stages of one epoch, and logs the outcomes of their task attempts. */
@NullMarked
package dev.adaptivequery.coordinator.execution;

import org.jspecify.annotations.NullMarked;
