/** Creates the plan's scans and the requests that connectors answer for them. */
@NullMarked
package dev.adaptivequery.analyzer.scan;

import org.jspecify.annotations.NullMarked;
