/** Infers the schema of JSON files, and reads them with DuckDB. */
@NullMarked
package dev.adaptivequery.connector.files.json;

import org.jspecify.annotations.NullMarked;
