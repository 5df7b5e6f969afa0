/** Presents tables to DuckDB as schema stubs, and plans their scans through the connector SPI. */
@NullMarked
package dev.adaptivequery.analyzer.catalog;

import org.jspecify.annotations.NullMarked;
