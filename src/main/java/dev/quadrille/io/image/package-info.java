/** PNG and JPEG pictures, to and from matrices of values from 0 to 1. */
@NullMarked
package dev.quadrille.io.image;

import org.jspecify.annotations.NullMarked;
