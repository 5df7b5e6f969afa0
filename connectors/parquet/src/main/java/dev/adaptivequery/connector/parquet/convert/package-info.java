/** The types of a table's columns, and the SQL that converts stored values to them exactly or fails. */
@NullMarked
package dev.adaptivequery.connector.parquet.convert;

import org.jspecify.annotations.NullMarked;
