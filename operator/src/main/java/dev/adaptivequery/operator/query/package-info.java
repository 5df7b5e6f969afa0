/** Reconciles AdaptiveQuery resources: runs their coordinators and writes their status. */
@NullMarked
package dev.adaptivequery.operator.query;

import org.jspecify.annotations.NullMarked;
