/** SQL types, columns, quoting and query failures, which every other engine module uses. */
@NullMarked
package dev.adaptivequery.types;

import org.jspecify.annotations.NullMarked;
