/** Imports GROUP BY and decomposes aggregate functions into partial and final phases. */
@NullMarked
package dev.adaptivequery.analyzer.aggregate;

import org.jspecify.annotations.NullMarked;
