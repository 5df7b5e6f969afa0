/** The planner's interface, its inputs and outputs, and the registry of adaptive rules. */
@NullMarked
package dev.adaptivequery.planner;

import org.jspecify.annotations.NullMarked;
