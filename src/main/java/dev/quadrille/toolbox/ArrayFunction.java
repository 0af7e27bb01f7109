package dev.quadrille.toolbox;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.getDevice;

import dev.quadrille.autodiff.Jacobians;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.ReadMonitor;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A user's matrix function, as a function of Java arrays with a Jacobian.
 *
 * <p>A function that reads no value is called once, and its compiled graph runs for each point. One that calls the
 * library eagerly, as {@code solve} does, is called for each point. If it reads its argument into Java numbers or uses
 * an operation without a gradient rule, the Jacobian comes from central differences.
 */
public final class ArrayFunction {
    /** The relative error up to which a directional difference confirms a gradient. */
    private static final double GRADIENT_CHECK_TOLERANCE = 1e-6;

    /** A difference step is relative to the element, or to this fraction of its starting value if that is larger. */
    private static final double MIN_STEP_SCALE = 1e-2;

    private final String operation;
    private final UnaryOperator<Matrix> function;
    private final Matrix start;
    private final double[] startValues;
    private final BoxBounds bounds;
    private @Nullable CompiledLinearization compiled;
    private Matrix lastOutput;
    private int outputSize = -1;
    private double epsilon = Math.ulp(1.0);
    private boolean hasRowVectors;
    private boolean usesDifferences;

    /** {@code start} gives the shape, device and names of the argument, and {@code startValues} its typical sizes. */
    public ArrayFunction(
            String operation, UnaryOperator<Matrix> function, Matrix start, double[] startValues, BoxBounds bounds) {
        this.operation = operation;
        this.function = function;
        this.start = start;
        this.lastOutput = start;
        this.startValues = startValues;
        this.bounds = bounds;
    }

    /** The machine epsilon of the function's result. */
    public double getEpsilon() {
        return epsilon;
    }

    /** The relative error of the Jacobian. */
    public double getJacobianError() {
        return usesDifferences ? 100 * Math.pow(epsilon, 2.0 / 3) : epsilon;
    }

    /** {@code result}, recorded as depending on every matrix that the function uses. */
    public Matrix recordOrigin(Matrix result) {
        return HostValues.recordOrigin(result, operation, List.of(lastOutput));
    }

    /** The error for a solver that stops at {@code point}. */
    public ConvergenceException createConvergenceError(String reason, double[] point) {
        return new ConvergenceException(operation, reason, point, start.cols());
    }

    /** The value and Jacobian at the starting point, which must be finite. {@code name} is the point's parameter. */
    public Linearization linearizeAtStart(double[] point, String name) {
        Linearization result = linearize(point);
        int index = result.findNonFinite();
        if (index >= 0) {
            int input = index / outputSize;
            throw ArgumentChecks.createError(
                    operation,
                    (input == point.length ? "the function" : "the derivative with respect to element " + input)
                            + " is " + result.elements()[index] + " at " + name
                            + (outputSize > 1 ? ", in output element " + index % outputSize : "")
                            + "; check the data for NaN, or choose another " + name);
        }
        return result;
    }

    /**
     * As {@link #linearize}, or null at a point outside the function's domain.
     *
     * @param obsolete an earlier result whose array may be reused
     */
    public @Nullable Linearization tryLinearize(double[] point, @Nullable Linearization obsolete) {
        try {
            return linearize(point, obsolete);
        } catch (QuadrilleException error) {
            // A trial step may make a matrix singular, indefinite or infinite.
            if (error.code() == ErrorCode.SINGULAR || error.code() == ErrorCode.BAD_ARGUMENT) {
                return null;
            }
            throw error;
        }
    }

    /** The value and Jacobian at {@code point}, finite or not. */
    public Linearization linearize(double[] point) {
        return linearize(point, null);
    }

    private Linearization linearize(double[] point, @Nullable Linearization obsolete) {
        Interrupts.throwIfInterrupted(operation);
        double[] elements = compiled == null
                ? Session.current().evaluator().callRetainingGraph(() -> traceAndEvaluate(point))
                : runCompiled(compiled, point, obsolete == null ? allocateElements() : obsolete.elements());
        return new Linearization(outputSize, point.length, elements);
    }

    private double[] traceAndEvaluate(double[] point) {
        Node variable = createVariable(point);
        Matrix output;
        ReadMonitor monitor = ReadMonitor.start(variable);
        try (monitor) {
            output = callFunction(variable);
        }
        // A loss is often read only to be printed, and differences would cost two calls for each variable.
        if (!usesDifferences && (!monitor.hasEscaped() || outputSize == 1)) {
            Jacobians.JacobianGraph jacobian = tryDifferentiate(output, variable);
            if (jacobian != null) {
                hasRowVectors = jacobian.areRows();
                compiled = monitor.hasRead() ? null : CompiledLinearization.tryCompile(variable, output, jacobian);
                if (compiled != null) {
                    return runCompiled(compiled, point, allocateElements());
                }
                List<Node> outputs = new ArrayList<>();
                jacobian.listAllVectors().forEach(vector -> outputs.add(captureNode(vector)));
                outputs.add(captureNode(output));
                double[] elements = toColumnMajor(HostValues.readAll(operation, outputs));
                if (!monitor.hasEscaped() || isGradientConfirmed(point, elements)) {
                    return elements;
                }
            }
        }
        usesDifferences = true;
        return computeDifferences(point, output.toVector());
    }

    private double[] runCompiled(CompiledLinearization graphs, double[] point, double[] elements) {
        graphs.evaluate(operation, point, elements);
        return toColumnMajor(elements);
    }

    private double[] allocateElements() {
        return HostValues.allocate(operation, (startValues.length + 1L) * outputSize);
    }

    /** Returns null if an operation has no gradient rule. */
    private static Jacobians.@Nullable JacobianGraph tryDifferentiate(Matrix output, Node variable) {
        try {
            return Jacobians.buildGraph(output, Matrix.of(variable));
        } catch (QuadrilleException error) {
            if (error.code() == ErrorCode.UNSUPPORTED) {
                return null;
            }
            throw error;
        }
    }

    /** Rearranges {@code elements}, the vectors of J and then f, as the column-major [J f]. */
    private double[] toColumnMajor(double[] elements) {
        if (hasRowVectors && outputSize > 1) {
            int inputSize = startValues.length;
            double[] rows = elements.clone();
            for (int input = 0; input < inputSize; input++) {
                for (int output = 0; output < outputSize; output++) {
                    elements[input * outputSize + output] = rows[output * inputSize + input];
                }
            }
        }
        return elements;
    }

    /** Compares the gradient in {@code elements} with a difference in a pseudo-random direction. */
    private boolean isGradientConfirmed(double[] point, double[] elements) {
        SplittableRandom random = new SplittableRandom(1);
        double[] above = new double[point.length];
        double[] below = new double[point.length];
        double predicted = 0;
        double magnitude = 0;
        for (int index = 0; index < point.length; index++) {
            double step = getStep(point, index) * random.nextDouble(0.5, 1) * (random.nextBoolean() ? 1 : -1);
            above[index] = bounds.clamp(index, point[index] + step);
            below[index] = bounds.clamp(index, point[index] - step);
            double term = elements[index] * (above[index] - below[index]);
            predicted += term;
            magnitude += Math.abs(term);
        }
        double value = elements[point.length];
        double high = computeValue(above)[0];
        double low = computeValue(below)[0];
        double noise = 16 * epsilon * Math.abs(value) + Math.abs(high - 2 * value + low);
        return !Double.isFinite(value)
                || Math.abs(high - low - predicted) <= GRADIENT_CHECK_TOLERANCE * magnitude + noise;
    }

    private double[] computeDifferences(double[] point, double[] value) {
        double[] elements = allocateElements();
        System.arraycopy(value, 0, elements, point.length * outputSize, outputSize);
        double[] moved = point.clone();
        for (int input = 0; input < point.length; input++) {
            double above = bounds.clamp(input, point[input] + getStep(point, input));
            double below = bounds.clamp(input, point[input] - getStep(point, input));
            moved[input] = above;
            double[] high = computeValue(moved);
            moved[input] = below;
            double[] low = computeValue(moved);
            moved[input] = point[input];
            for (int output = 0; output < outputSize && above > below; output++) {
                // At the edge of the function's domain, the difference is one-sided.
                boolean hasHigh = Double.isFinite(high[output]);
                boolean hasLow = Double.isFinite(low[output]);
                elements[input * outputSize + output] =
                        ((hasHigh ? high[output] : value[output]) - (hasLow ? low[output] : value[output]))
                                / ((hasHigh ? above : point[input]) - (hasLow ? below : point[input]));
            }
        }
        return elements;
    }

    private double getStep(double[] point, int index) {
        double typical = startValues[index] == 0 ? 1 : Math.abs(startValues[index]);
        return Math.cbrt(epsilon) * Math.max(Math.abs(point[index]), MIN_STEP_SCALE * typical);
    }

    private double[] computeValue(double[] point) {
        Interrupts.throwIfInterrupted(operation);
        return callFunction(createVariable(point)).toVector();
    }

    private Node createVariable(double[] point) {
        return HostValues.createNode(point, start.rows(), start.cols(), getDevice(start));
    }

    private Matrix callFunction(Node variable) {
        Matrix output = function.apply(
                Matrix.of(variable).withColumnNames(start.columnNames()).withRowNames(start.rowNames()));
        if (output.size() == 0 || (outputSize >= 0 && output.size() != outputSize)) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    operation,
                    "the function returned " + output.size() + " elements"
                            + (outputSize < 0 ? "" : ", but " + outputSize + " in an earlier call"));
        }
        if (!output.dtype().isFloating()) {
            throw ArgumentChecks.createError(
                    operation,
                    "the function returned " + output.dtype() + "; it must be floating-point and continuous");
        }
        lastOutput = output;
        outputSize = Math.clamp(output.size(), 1, Integer.MAX_VALUE);
        epsilon = output.dtype() == DType.F64 ? Math.ulp(1.0) : Math.ulp(1f);
        return output;
    }
}
