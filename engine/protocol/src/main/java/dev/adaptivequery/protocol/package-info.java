/** The messages between a coordinator and its executors, and their version. */
@NullMarked
package dev.adaptivequery.protocol;

import org.jspecify.annotations.NullMarked;
