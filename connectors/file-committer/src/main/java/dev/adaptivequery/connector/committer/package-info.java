/** Commits files to a plain directory through its {@code _aq/} commit log, without DuckDB. */
@NullMarked
package dev.adaptivequery.connector.committer;

import org.jspecify.annotations.NullMarked;
