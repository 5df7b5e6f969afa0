/** The connector for tables that are plain Parquet, CSV or JSON files. */
@NullMarked
package dev.adaptivequery.connector.files;

import org.jspecify.annotations.NullMarked;
