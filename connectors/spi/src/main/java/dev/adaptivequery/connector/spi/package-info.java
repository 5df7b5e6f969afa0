@NullMarked
package dev.adaptivequery.connector.spi;

import org.jspecify.annotations.NullMarked;
