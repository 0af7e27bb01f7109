/** Finds or downloads Spark, starts a session, and sends the executors the jars that they need. */
@NullMarked
package dev.quadrille.cluster.launch;

import org.jspecify.annotations.NullMarked;
