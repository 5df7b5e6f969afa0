/** The metrics and health endpoints. */
@NullMarked
package dev.adaptivequery.operator.monitoring;

import org.jspecify.annotations.NullMarked;
