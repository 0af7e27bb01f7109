/** Matrix Market files, sparse or dense, to and from dense matrices. */
@NullMarked
package dev.quadrille.io.market;

import org.jspecify.annotations.NullMarked;
