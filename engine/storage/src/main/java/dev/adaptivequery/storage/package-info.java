/** The object store interface, with implementations for S3 and the local file system. */
@NullMarked
package dev.adaptivequery.storage;

import org.jspecify.annotations.NullMarked;
