/** S3 through the MinIO SDK. Nothing here is loaded until a query uses an S3 store. */
@NullMarked
package dev.adaptivequery.storage.s3;

import org.jspecify.annotations.NullMarked;
