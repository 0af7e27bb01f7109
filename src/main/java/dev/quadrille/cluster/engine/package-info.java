/** Runs block programs as Spark jobs: row blocks go in, and blocks or results that are merged in row order come out. */
@NullMarked
package dev.quadrille.cluster.engine;

import org.jspecify.annotations.NullMarked;
