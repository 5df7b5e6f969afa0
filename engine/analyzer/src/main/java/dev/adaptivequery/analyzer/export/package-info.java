/** Obtains DuckDB's bound and optimized plan of a query as a syntax tree. */
@NullMarked
package dev.adaptivequery.analyzer.export;

import org.jspecify.annotations.NullMarked;
