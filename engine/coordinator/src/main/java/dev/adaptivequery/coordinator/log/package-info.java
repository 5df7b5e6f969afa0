/** The write-ahead log of a query, and the state that any coordinator can recover from it. */
@NullMarked
package dev.adaptivequery.coordinator.log;

import org.jspecify.annotations.NullMarked;
