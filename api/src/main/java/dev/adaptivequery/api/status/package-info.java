/** The resource's status, which the operator and {@code aq run} report. */
@NullMarked
package dev.adaptivequery.api.status;

import org.jspecify.annotations.NullMarked;
