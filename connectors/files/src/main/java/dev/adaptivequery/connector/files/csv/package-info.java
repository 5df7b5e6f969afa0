/** Detects the dialect, header and column types of CSV files, and reads them with DuckDB. */
@NullMarked
package dev.adaptivequery.connector.files.csv;

import org.jspecify.annotations.NullMarked;
