/** The exit codes, and the exception that carries one. */
@NullMarked
package dev.adaptivequery.cli.exit;

import org.jspecify.annotations.NullMarked;
