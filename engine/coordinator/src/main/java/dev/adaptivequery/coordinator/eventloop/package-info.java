/** The single-threaded event loop on which a coordinator runs. */
@NullMarked
package dev.adaptivequery.coordinator.eventloop;

import org.jspecify.annotations.NullMarked;
