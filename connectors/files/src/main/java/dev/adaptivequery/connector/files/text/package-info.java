/** Sampling, type inference, lossless value parsing and split planning that CSV and JSON files share. */
@NullMarked
package dev.adaptivequery.connector.files.text;

import org.jspecify.annotations.NullMarked;
