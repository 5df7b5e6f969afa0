/** Prints progress, rows, plans and resources. */
@NullMarked
package dev.adaptivequery.cli.display;

import org.jspecify.annotations.NullMarked;
