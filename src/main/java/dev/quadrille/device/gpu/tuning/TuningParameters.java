package dev.quadrille.device.gpu.tuning;

import java.util.List;

/** Supplies the template parameters for each shape class. */
@FunctionalInterface
public interface TuningParameters {
    List<Integer> getSetting(ShapeClass shapeClass);
}
