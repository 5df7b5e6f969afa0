/** What a caller submits to a coordinator, and its conversion to a query definition. */
@NullMarked
package dev.adaptivequery.coordinator.submission;

import org.jspecify.annotations.NullMarked;
