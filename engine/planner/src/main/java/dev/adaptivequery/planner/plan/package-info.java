/** Immutable plan nodes and their distribution over tasks. */
@NullMarked
package dev.adaptivequery.planner.plan;

import org.jspecify.annotations.NullMarked;
