/** Schema inference, split planning and reading for tables of plain Parquet files. */
@NullMarked
package dev.adaptivequery.connector.files.parquet;

import org.jspecify.annotations.NullMarked;
