/** The tables and queries of TPC-H and TPC-DS. */
@NullMarked
package dev.adaptivequery.conformance.data;

import org.jspecify.annotations.NullMarked;
