/** One class for each subcommand, and the options that they share. */
@NullMarked
package dev.adaptivequery.cli.command;

import org.jspecify.annotations.NullMarked;
