/** The chunk files of the NERV speech toolkit, to and from named matrices. */
@NullMarked
package dev.quadrille.io.nerv;

import org.jspecify.annotations.NullMarked;
