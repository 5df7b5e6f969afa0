/** Access to a Kubernetes cluster and to S3. */
@NullMarked
package dev.adaptivequery.cli.remote;

import org.jspecify.annotations.NullMarked;
