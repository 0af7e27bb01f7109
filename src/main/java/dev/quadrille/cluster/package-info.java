/** Matrices whose row blocks are in Apache Spark. Spark is loaded by the first connection, never at start-up. */
@NullMarked
package dev.quadrille.cluster;

import org.jspecify.annotations.NullMarked;
