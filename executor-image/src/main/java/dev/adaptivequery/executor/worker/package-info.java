/** The executor process: its connection to the operator and its task threads. */
@NullMarked
package dev.adaptivequery.executor.worker;

import org.jspecify.annotations.NullMarked;
