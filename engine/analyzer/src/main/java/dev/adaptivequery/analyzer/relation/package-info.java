/** Imports queries, joins and set operations, and the single-task fallback. */
@NullMarked
package dev.adaptivequery.analyzer.relation;

import org.jspecify.annotations.NullMarked;
