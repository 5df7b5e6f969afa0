/** The resource's spec, in which an omitted field is null until {@code SettingsResolver} applies the defaults. */
@NullMarked
package dev.adaptivequery.api.spec;

import org.jspecify.annotations.NullMarked;
