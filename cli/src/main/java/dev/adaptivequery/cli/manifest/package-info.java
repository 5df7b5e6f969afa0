/** Parses and validates manifests as kubectl and the API server do, and reports errors with line numbers. */
@NullMarked
package dev.adaptivequery.cli.manifest;

import org.jspecify.annotations.NullMarked;
