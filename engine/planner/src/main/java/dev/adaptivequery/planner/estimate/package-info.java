/** Row count and size estimates of plan nodes, from table statistics and finished stages. */
@NullMarked
package dev.adaptivequery.planner.estimate;

import org.jspecify.annotations.NullMarked;
