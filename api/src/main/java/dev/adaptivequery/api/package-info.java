/** The AdaptiveQuery custom resource. */
@NullMarked
package dev.adaptivequery.api;

import org.jspecify.annotations.NullMarked;
