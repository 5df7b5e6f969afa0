/** Stages and tasks as executors run them, and the statistics of their output. */
@NullMarked
package dev.adaptivequery.planner.stage;

import org.jspecify.annotations.NullMarked;
