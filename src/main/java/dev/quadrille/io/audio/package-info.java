/** WAV files, to and from matrices of samples from -1 to 1. */
@NullMarked
package dev.quadrille.io.audio;

import org.jspecify.annotations.NullMarked;
