/** Lists a table's files, and derives its partitions from their directories. */
@NullMarked
package dev.adaptivequery.connector.files.listing;

import org.jspecify.annotations.NullMarked;
