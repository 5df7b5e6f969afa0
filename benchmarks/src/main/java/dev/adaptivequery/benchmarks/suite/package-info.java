/** The benchmark queries and their data. */
@NullMarked
package dev.adaptivequery.benchmarks.suite;

import org.jspecify.annotations.NullMarked;
