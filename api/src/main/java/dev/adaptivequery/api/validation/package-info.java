/** Validates JSON against the resource's schema, and reports errors by field path. */
@NullMarked
package dev.adaptivequery.api.validation;

import org.jspecify.annotations.NullMarked;
