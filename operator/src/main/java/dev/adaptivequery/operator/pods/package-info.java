/** Runs executors as Kubernetes pods. */
@NullMarked
package dev.adaptivequery.operator.pods;

import org.jspecify.annotations.NullMarked;
