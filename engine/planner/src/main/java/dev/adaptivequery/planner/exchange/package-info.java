/** Places the exchanges that give each plan node its required distribution. */
@NullMarked
package dev.adaptivequery.planner.exchange;

import org.jspecify.annotations.NullMarked;
