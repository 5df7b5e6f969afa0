/** The coordinator's state machine: start, recovery, suspension, error handling, commit and cleanup. */
@NullMarked
package dev.adaptivequery.coordinator.lifecycle;

import org.jspecify.annotations.NullMarked;
