/** Range reads of files that are pinned by their ETags, and the failures that name those files. */
@NullMarked
package dev.adaptivequery.connector.parquet.io;

import org.jspecify.annotations.NullMarked;
