/** The full record of a query's stages and task attempts, which is used only for reports. */
@NullMarked
package dev.adaptivequery.coordinator.history;

import org.jspecify.annotations.NullMarked;
