/** Traces a user's function of a row block into a serializable program for any row count. It does not use Spark. */
@NullMarked
package dev.quadrille.cluster.program;

import org.jspecify.annotations.NullMarked;
