package dev.quadrille.toolbox.integrate;

import java.util.List;
import java.util.stream.Stream;

/**
 * A change of variable from u in [0, 1] to one part of an integration interval, with u = 0 at the part's outer end,
 * where floating-point numbers are densest. The quadratic map removes an inverse square root singularity there.
 *
 * @param origin the finite end of the part
 * @param extent the signed length of a finite part, or the signed length scale of an infinite one
 */
record IntervalMap(double origin, double extent, boolean isInfinite) {
    /** The parts of the interval from {@code a} to {@code b > a}, in pairs that meet at u = 1. */
    static List<IntervalMap> split(double a, double b) {
        if (Double.isInfinite(a) && Double.isInfinite(b)) {
            return Stream.concat(split(a, 0).stream(), split(0, b).stream()).toList();
        }
        if (Double.isFinite(a) && Double.isFinite(b)) {
            return List.of(new IntervalMap(a, b / 2 - a / 2, false), new IntervalMap(b, a / 2 - b / 2, false));
        }
        double origin = Double.isFinite(a) ? a : b;
        double extent = (Double.isFinite(a) ? 1 : -1) * Math.max(1, 1e-3 * Math.abs(origin));
        return List.of(new IntervalMap(origin, extent, false), new IntervalMap(origin, extent, true));
    }

    double mapPoint(double u) {
        return origin + (isInfinite ? extent / u / u : extent * u * u);
    }

    /** The value of the integrand in u, from its {@code value} at {@code x = mapPoint(u)}. */
    double transformValue(double u, double x, double value) {
        if (isInfinite) {
            return 2 * value * Math.abs(extent) / u / u / u;
        }
        // Near the origin x is rounded coarsely, so this takes the derivative at the u that maps to x exactly.
        return 2 * value * Math.abs(extent) * Math.sqrt((x - origin) / extent);
    }
}
