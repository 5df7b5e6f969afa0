/** Checks that Spark and Adaptive Query read each other's Parquet tables. */
@NullMarked
package dev.adaptivequery.benchmarks.roundtrip;

import org.jspecify.annotations.NullMarked;
