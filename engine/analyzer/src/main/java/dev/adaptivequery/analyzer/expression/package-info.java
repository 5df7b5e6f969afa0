/** Resolves column references and translates expressions. */
@NullMarked
package dev.adaptivequery.analyzer.expression;

import org.jspecify.annotations.NullMarked;
