/**
 * Writes and reads shuffle blocks, their statistics and their indexes in an object store, independently of the block
 * format.
 */
@NullMarked
package dev.adaptivequery.shuffle;

import org.jspecify.annotations.NullMarked;
