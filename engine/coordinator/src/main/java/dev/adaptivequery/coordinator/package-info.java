/** The entry point that runs one query, for the operator and the CLI. */
@NullMarked
package dev.adaptivequery.coordinator;

import org.jspecify.annotations.NullMarked;
