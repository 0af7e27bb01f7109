package dev.quadrille.toolbox.integrate;

/**
 * The Gauss-Legendre rule on [-1, 1], and the Legendre series through its nodes. The library's rule is computed in decimal
 * arithmetic, which would add over 100 ms to a first call.
 */
final class LegendreRule {
    static final int ORDER = 20;

    /** In ascending order. */
    static final double[] NODES = new double[ORDER];

    static final double[] WEIGHTS = new double[ORDER];

    /** Row k gives the coefficient of the Legendre polynomial of degree k from the values at the nodes. */
    static final double[][] PROJECTIONS = new double[ORDER][ORDER];

    /** Gives the value of the series at 1, where every Legendre polynomial is 1. */
    static final double[] END_WEIGHTS = new double[ORDER];

    private static final int NEWTON_STEPS = 5;

    static {
        for (int node = 0; node < ORDER; node++) {
            double x = -Math.cos(Math.PI * (node + 0.75) / (ORDER + 0.5));
            for (int step = 0; step < NEWTON_STEPS; step++) {
                double[] values = evaluatePolynomials(x);
                x -= values[ORDER] * (1 - x * x) / (ORDER * (values[ORDER - 1] - x * values[ORDER]));
            }
            double[] values = evaluatePolynomials(x);
            double reciprocalWeight = 0;
            for (int degree = 0; degree < ORDER; degree++) {
                reciprocalWeight += (degree + 0.5) * values[degree] * values[degree];
            }
            NODES[node] = x;
            WEIGHTS[node] = 1 / reciprocalWeight;
            for (int degree = 0; degree < ORDER; degree++) {
                PROJECTIONS[degree][node] = (degree + 0.5) * WEIGHTS[node] * values[degree];
                END_WEIGHTS[node] += PROJECTIONS[degree][node];
            }
        }
    }

    private LegendreRule() {}

    /** The Legendre polynomials of degrees 0 to {@link #ORDER} at {@code x}. */
    private static double[] evaluatePolynomials(double x) {
        double[] values = new double[ORDER + 1];
        values[0] = 1;
        values[1] = x;
        for (int degree = 1; degree < ORDER; degree++) {
            values[degree + 1] = ((2 * degree + 1) * x * values[degree] - degree * values[degree - 1]) / (degree + 1);
        }
        return values;
    }
}
