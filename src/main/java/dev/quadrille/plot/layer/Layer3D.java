package dev.quadrille.plot.layer;

import dev.quadrille.plot.axis.AxisHints;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.scene.Scene;

/** A layer on x, y and z axes. */
public non-sealed interface Layer3D extends Layer {
    Extent computeZExtent(AxisScale zScale);

    AxisHints zHints();

    void addTo(Scene scene, LayerPalette palette);
}
