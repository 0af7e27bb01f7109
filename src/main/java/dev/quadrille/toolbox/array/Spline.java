package dev.quadrille.toolbox.array;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.ComposedMath;
import dev.quadrille.toolbox.HostValues;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A piecewise polynomial, as {@code spline} and {@code pchip} return. It continues its end pieces outside its knots. */
public final class Spline {
    private final Matrix knots;

    /** By descending power of the offset from an interval's first knot; each has a row for each interval. */
    private final List<Matrix> coefficients;

    Spline(Matrix knots, List<Matrix> coefficients) {
        this.knots = knots;
        this.coefficients = coefficients;
    }

    /** The value at each element of {@code x}, as a lazy expression that is differentiable in {@code x}. */
    public Matrix apply(Matrix x) {
        Matrix points = SortedSearch.preparePoints("spline", x, coefficients.getFirst());
        Matrix index = SortedSearch.findInterval(knots, points);
        Matrix offset = points.sub(SortedSearch.lookUp(knots, index));
        Matrix value = SortedSearch.lookUp(coefficients.getFirst(), index);
        for (Matrix coefficient : coefficients.subList(1, coefficients.size())) {
            value = value.mul(offset).add(SortedSearch.lookUp(coefficient, index));
        }
        return ComposedMath.choose(points.isNaN(), Double.NaN, value)
                .withColumnNames(SortedSearch.getResultNames(points, coefficients.getLast()));
    }

    /** The value at the number {@code x}. */
    public double apply(double x) {
        return apply(HostValues.createMatrix(new double[] {x}, 1, 1, knots)).item();
    }

    /** The derivative, which is a piecewise polynomial of one degree less. */
    public Spline derivative() {
        int degree = coefficients.size() - 1;
        return new Spline(
                knots,
                IntStream.range(0, Math.max(1, degree))
                        .mapToObj(index -> coefficients.get(index).mul(degree - index))
                        .toList());
    }

    /** The antiderivative that is 0 at the first knot. */
    public Spline antiderivative() {
        Matrix widths = knots.diff(0);
        List<Matrix> raised = new ArrayList<>();
        Matrix areas = coefficients.getFirst().mul(0);
        for (Matrix coefficient : coefficients) {
            raised.add(coefficient.div(coefficients.size() - raised.size()));
            areas = areas.add(raised.getLast()).mul(widths);
        }
        raised.add(areas.cumsum(0).shift(1, 0));
        return new Spline(knots, List.copyOf(raised));
    }

    /** The integral from {@code a} to {@code b}. */
    public double integrate(double a, double b) {
        Spline antiderivative = antiderivative();
        return antiderivative.apply(b) - antiderivative.apply(a);
    }

    @Override
    public String toString() {
        return "Spline of degree " + (coefficients.size() - 1) + " on " + knots.rows() + " knots from " + knots.get(0)
                + " to " + knots.get(-1) + "; apply(x) evaluates it";
    }
}
