/** The operator's configuration, which the chart renders. */
@NullMarked
package dev.adaptivequery.operator.config;

import org.jspecify.annotations.NullMarked;
