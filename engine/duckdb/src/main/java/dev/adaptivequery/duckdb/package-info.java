/** An embedded DuckDB with a locked configuration, its sessions and its errors. */
@NullMarked
package dev.adaptivequery.duckdb;

import org.jspecify.annotations.NullMarked;
