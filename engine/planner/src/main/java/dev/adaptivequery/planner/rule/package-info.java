/** The two rule interfaces, their implementations, and the optimizations that exchange placement consults. */
@NullMarked
package dev.adaptivequery.planner.rule;

import org.jspecify.annotations.NullMarked;
