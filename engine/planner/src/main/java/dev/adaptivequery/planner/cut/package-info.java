/** Cuts the subtrees whose inputs are available into stages, and assigns their inputs to tasks. */
@NullMarked
package dev.adaptivequery.planner.cut;

import org.jspecify.annotations.NullMarked;
