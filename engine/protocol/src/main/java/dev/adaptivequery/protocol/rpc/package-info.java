/** The gRPC stream between an executor and the operator. */
@NullMarked
package dev.adaptivequery.protocol.rpc;

import org.jspecify.annotations.NullMarked;
