/** What a footer records about the program that wrote the file, and about that program's own types. */
@NullMarked
package dev.adaptivequery.connector.parquet.writer;

import org.jspecify.annotations.NullMarked;
