/** Compares result files with the result of one DuckDB process. */
@NullMarked
package dev.adaptivequery.conformance.oracle;

import org.jspecify.annotations.NullMarked;
