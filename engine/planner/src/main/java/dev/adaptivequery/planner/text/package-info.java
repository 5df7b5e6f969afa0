/** Formats plans and statistics for the status and for decision messages. */
@NullMarked
package dev.adaptivequery.planner.text;

import org.jspecify.annotations.NullMarked;
