/** Measures and draws labels, including TeX math between dollar signs. */
@NullMarked
package dev.quadrille.plot.text;

import org.jspecify.annotations.NullMarked;
