/** Reads the rows in a query's output directory. */
@NullMarked
package dev.adaptivequery.cli.results;

import org.jspecify.annotations.NullMarked;
