/** Parquet footers, statistics and range reads, independent of any table format. */
@NullMarked
package dev.adaptivequery.connector.parquet;

import org.jspecify.annotations.NullMarked;
