package dev.quadrille.toolbox.stats;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.ops.MatrixCombinations.where;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.toolbox.HostValues;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/**
 * A smooth increasing function of the real line, interpolated at Chebyshev points on pieces that widen geometrically away
 * from an origin. A kernel evaluates it in a fixed number of steps, however many the function itself takes.
 */
final class PiecewisePolynomial {
    /** Even, so that the center of a piece is an interpolation point. */
    private static final int DEGREE = 12;

    /** Piece i has the center {@code origin + scale * sinh(i / DENSITY)}. */
    private static final double DENSITY = 8;

    private static final int MAX_NEWTON_STEPS = 20;

    /** The Chebyshev points in [-1, 1], from the center outwards. */
    private static final double[] POINTS = computePoints();

    private final double origin;
    private final double scale;
    private final int firstIndex;

    /** For each piece, its center and then its coefficients by ascending power of the distance from that. */
    private final double[][] pieces;

    /**
     * Interpolates {@code function} in each direction, until the magnitude of its value exceeds {@code maxValue} or the
     * distance from {@code origin} exceeds {@code maxDistance}.
     *
     * @param scale the distance from {@code origin} over which the function is nearly linear
     */
    PiecewisePolynomial(
            DoubleUnaryOperator function, double origin, double scale, double maxDistance, double maxValue) {
        this.origin = origin;
        this.scale = scale;
        List<double[]> all = new ArrayList<>(List.<double[]>of(interpolate(function, 0)));
        while (all.getFirst()[1] > -maxValue && origin - all.getFirst()[0] < maxDistance) {
            all.addFirst(interpolate(function, -all.size()));
        }
        firstIndex = 1 - all.size();
        while (all.getLast()[1] < maxValue && all.getLast()[0] - origin < maxDistance) {
            all.add(interpolate(function, firstIndex + all.size()));
        }
        pieces = all.toArray(double[][]::new);
    }

    /** The lazy value at each element of the floating-point {@code x}. It is constant beyond the ends, but keeps infinities. */
    Matrix apply(Matrix x) {
        Matrix clipped = x.clip(pieces[0][0], pieces[pieces.length - 1][0]);
        Node index = captureNode(clipped.detach()
                .sub(origin)
                .mul(1 / scale)
                .asinh()
                .mul(DENSITY)
                .add(0.5 - firstIndex)
                .to(DType.I64));
        double[] elements = new double[pieces.length * (DEGREE + 2)];
        for (int piece = 0; piece < pieces.length; piece++) {
            System.arraycopy(pieces[piece], 0, elements, piece * (DEGREE + 2), DEGREE + 2);
        }
        Node table = HostValues.createNode(elements, pieces.length, DEGREE + 2, index.device());
        Matrix offset = clipped.sub(lookUp(table, index, 0));
        Matrix value = lookUp(table, index, DEGREE + 1);
        for (int column = DEGREE; column > 0; column--) {
            value = value.mul(offset).add(lookUp(table, index, column));
        }
        return where(x.isFinite(), value, x);
    }

    /** The argument at which the function is {@code target}, which must lie within the pieces. */
    double solve(double target) {
        int low = 0;
        int high = pieces.length - 1;
        while (high - low > 1) {
            int middle = (low + high) >>> 1;
            if (pieces[middle][1] <= target) {
                low = middle;
            } else {
                high = middle;
            }
        }
        double[] piece = pieces[target - pieces[low][1] < pieces[high][1] - target ? low : high];
        double offset = 0;
        for (int iteration = 0; iteration < MAX_NEWTON_STEPS; iteration++) {
            double value = piece[DEGREE + 1];
            double slope = 0;
            for (int column = DEGREE; column > 0; column--) {
                slope = slope * offset + value;
                value = value * offset + piece[column];
            }
            double step = (target - value) / slope;
            offset += step;
            if (Math.abs(step) <= 1e-9 * Math.abs(offset)) {
                break;
            }
        }
        return piece[0] + offset;
    }

    /** Newton's divided differences, expanded to powers. */
    private double[] interpolate(DoubleUnaryOperator function, int index) {
        Interrupts.throwIfInterrupted("cdf");
        double center = origin + scale * Math.sinh(index / DENSITY);
        double radius = scale * (Math.sinh((Math.abs(index) + 0.5) / DENSITY) - Math.sinh(Math.abs(index) / DENSITY));
        double[] offsets = new double[DEGREE + 1];
        double[] piece = new double[DEGREE + 2];
        piece[0] = center;
        for (int point = 0; point <= DEGREE; point++) {
            double argument = center + radius * POINTS[point];
            offsets[point] = argument - center;
            piece[point + 1] = function.applyAsDouble(argument);
        }
        for (int order = 1; order <= DEGREE; order++) {
            for (int point = DEGREE; point >= order; point--) {
                piece[point + 1] = (piece[point + 1] - piece[point]) / (offsets[point] - offsets[point - order]);
            }
        }
        for (int point = DEGREE - 1; point >= 0; point--) {
            for (int power = point; power < DEGREE; power++) {
                piece[power + 1] -= offsets[point] * piece[power + 2];
            }
        }
        return piece;
    }

    private static Matrix lookUp(Node table, Node rows, int column) {
        return Matrix.of(Views.gather("cdf", table, rows, Leaves.constant(table.device(), DType.I64, 1, 1, column)));
    }

    private static double[] computePoints() {
        double[] points = new double[DEGREE + 1];
        for (int point = 0; point <= DEGREE; point++) {
            points[point] = Math.sin(Math.PI * ((point + 1) >> 1) / DEGREE) * (point % 2 == 0 ? 1 : -1);
        }
        return points;
    }
}
