/** The HTML report of queries. */
@NullMarked
package dev.adaptivequery.cli.report;

import org.jspecify.annotations.NullMarked;
