/** DuckDB's parser and printer, and accessors for its syntax trees. */
@NullMarked
package dev.adaptivequery.analyzer.ast;

import org.jspecify.annotations.NullMarked;
