package dev.quadrille.plot.layer;

import dev.quadrille.plot.axis.DataCanvas;

/** A layer on a pair of x and y axes. */
public non-sealed interface Layer2D extends Layer {
    void draw(DataCanvas canvas, LayerPalette palette);
}
