/** Writes a result task's rows to part files, and stages them for the commit. */
@NullMarked
package dev.adaptivequery.connector.files.write;

import org.jspecify.annotations.NullMarked;
