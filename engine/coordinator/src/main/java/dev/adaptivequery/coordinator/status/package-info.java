/** Reports a query's progress to its listener and to its history. */
@NullMarked
package dev.adaptivequery.coordinator.status;

import org.jspecify.annotations.NullMarked;
