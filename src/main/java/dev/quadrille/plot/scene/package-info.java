/** Projects surfaces, lines and markers in three dimensions onto the page, with occlusion. */
@NullMarked
package dev.quadrille.plot.scene;

import org.jspecify.annotations.NullMarked;
