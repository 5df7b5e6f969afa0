/** Resolves a query's settings from the defaults, the manifest, {@code --conf} options and SET statements. */
@NullMarked
package dev.adaptivequery.api.settings;

import org.jspecify.annotations.NullMarked;
