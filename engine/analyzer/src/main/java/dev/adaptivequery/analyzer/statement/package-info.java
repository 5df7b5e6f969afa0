/** Validates the user's statement, and reads its parameters and hints. */
@NullMarked
package dev.adaptivequery.analyzer.statement;

import org.jspecify.annotations.NullMarked;
