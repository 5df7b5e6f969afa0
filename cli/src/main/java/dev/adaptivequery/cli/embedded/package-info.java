/** Runs a query in this process, with threads as executors and a temporary directory as shuffle storage. */
@NullMarked
package dev.adaptivequery.cli.embedded;

import org.jspecify.annotations.NullMarked;
