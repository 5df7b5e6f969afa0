/** The state that the importers of one query share. */
@NullMarked
package dev.adaptivequery.analyzer.context;

import org.jspecify.annotations.NullMarked;
