/** Renders plan fragments as DuckDB SQL. */
@NullMarked
package dev.adaptivequery.planner.sql;

import org.jspecify.annotations.NullMarked;
