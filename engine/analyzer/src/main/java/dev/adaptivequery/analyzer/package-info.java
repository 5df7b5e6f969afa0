/** Turns SQL text into a logical plan, by importing the plan that DuckDB exports for it. */
@NullMarked
package dev.adaptivequery.analyzer;

import org.jspecify.annotations.NullMarked;
