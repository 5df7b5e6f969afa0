/** The resource's JSON Schema, and the annotations that supplement those of Fabric8's CRD generator. */
@NullMarked
package dev.adaptivequery.api.schema;

import org.jspecify.annotations.NullMarked;
