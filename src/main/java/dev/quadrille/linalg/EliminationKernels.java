package dev.quadrille.linalg;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.quadrille.device.cpu.blas.Lapack;
import dev.quadrille.linalg.PageKernel.Kind;
import dev.quadrille.linalg.PageKernel.Result;
import dev.quadrille.linalg.PageWorkspace.Section;
import dev.quadrille.matrix.Matrix;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** The {@link PageKernel}s that eliminate or substitute. */
final class EliminationKernels {
    /** The number of random right-hand sides whose solutions bound the norm of the inverse from below. */
    private static final int PROBE_COUNT = 2;

    /** Below this, a pivot of a matrix with normalized rows may have lost digits to underflow. */
    private static final double MIN_SAFE_PIVOT = 0x1p-500;

    /** If no nonzero element is smaller than this, such a pivot comes from cancellation instead. */
    private static final double MIN_SAFE_ELEMENT = 0x1p-50;

    private EliminationKernels() {}

    /** The results are the solution, and an estimate of the condition number after the rows are normalized. */
    static PageKernel createSolve(Matrix a, Matrix b) {
        return new PageKernel(
                LinalgRoutine.SOLVE,
                1 + (double) b.cols() / Math.max(1, a.rows()),
                List.of(new Result(Kind.OPERAND, a.rows(), b.cols()), new Result(Kind.REAL, 1, 1)),
                workspace -> prepareSolve(workspace, false));
    }

    /** As {@link #createSolve}, for the identity. */
    static PageKernel createInverse(Matrix a) {
        return new PageKernel(
                LinalgRoutine.INV,
                2,
                List.of(new Result(Kind.OPERAND, a.rows(), a.rows()), new Result(Kind.REAL, 1, 1)),
                workspace -> prepareSolve(workspace, true));
    }

    /** Solves with a {@code triangle} whose condition number has already been checked. */
    static PageKernel createSubstitution(Triangle triangle, Matrix b) {
        return new PageKernel(
                LinalgRoutine.SOLVE_TRIANGULAR,
                (double) b.cols() / Math.max(1, b.rows()),
                List.of(new Result(Kind.OPERAND, b.rows(), b.cols())),
                workspace -> {
                    int size = workspace.getOperand(0).rows();
                    PageArray a = workspace.createArray(size, size);
                    PageArray x =
                            workspace.createArray(size, workspace.getOperand(1).cols());
                    char side = triangle == Triangle.UPPER ? 'U' : 'L';
                    Lapack.PreparedCall trtrs =
                            workspace.prepareCall("trtrs", side, 'N', 'N', size, x.cols, a, size, x, size);
                    return () -> workspace.loadNative(0, a)
                            && workspace.loadNative(1, x)
                            && trtrs.run() == 0
                            && workspace.storeNative(0, x);
                });
    }

    static PageKernel createCholesky(Matrix a) {
        return new PageKernel(
                LinalgRoutine.CHOLESKY, 0.5, List.of(new Result(Kind.OPERAND, a.rows(), a.rows())), workspace -> {
                    int size = workspace.getOperand(0).rows();
                    PageArray factor = workspace.createArray(size, size);
                    double tolerance = SymmetricMatrices.getRelativeTolerance(workspace.getType());
                    double[] roots = new double[size];
                    Lapack.PreparedCall potrf = workspace.prepareCall("potrf", 'L', size, factor, size);
                    return () -> workspace.loadNative(0, factor)
                            && factor.isHermitian(tolerance, roots)
                            && potrf.run() == 0
                            && workspace.store(0, factor.copyFromNative(), Section.LOWER);
                });
    }

    static PageKernel createLu(Matrix a) {
        long stepCount = Math.min(a.rows(), a.cols());
        return new PageKernel(
                LinalgRoutine.LU,
                1,
                List.of(
                        new Result(Kind.INDEX, a.rows(), 1),
                        new Result(Kind.OPERAND, a.rows(), stepCount),
                        new Result(Kind.OPERAND, stepCount, a.cols())),
                workspace -> {
                    PackedLu lu = new PackedLu(workspace);
                    long[] order = new long[lu.factors.rows];
                    return () -> {
                        if (!workspace.load(0, lu.factors)) {
                            return false;
                        }
                        lu.factor();
                        HostSolvers.convertPivotsToOrder(lu.pivotRows, order);
                        workspace.storeIndices(0, order);
                        return !lu.hasTinyNonzeroPivot()
                                && workspace.store(1, lu.factors, Section.UNIT_LOWER)
                                && workspace.store(2, lu.factors, Section.UPPER);
                    };
                });
    }

    /** The determinant, or its sign and the logarithm of its magnitude if {@code isLogarithmic}. */
    static PageKernel createDeterminant(boolean isLogarithmic) {
        return new PageKernel(
                isLogarithmic ? LinalgRoutine.SLOGDET : LinalgRoutine.DET,
                1,
                isLogarithmic
                        ? List.of(new Result(Kind.CONSTANT, 1, 1), new Result(Kind.REAL, 1, 1))
                        : List.of(new Result(Kind.OPERAND, 1, 1)),
                workspace -> prepareDeterminant(workspace, isLogarithmic));
    }

    private static BooleanSupplier prepareSolve(PageWorkspace workspace, boolean isInverse) {
        int size = workspace.getOperand(0).rows();
        int sideCount = isInverse ? size : workspace.getOperand(1).cols();
        PageArray a = workspace.createArray(size, size);
        PageArray x = workspace.createArray(size, sideCount + PROBE_COUNT);
        int probeStart = x.getIndex(0, sideCount);
        double[] probes = new double[x.values.length - probeStart];
        SplittableRandom random = new SplittableRandom(1);
        for (int index = 0; index < probes.length; index++) {
            probes[index] = 2 * random.nextDouble() - 1;
        }
        double[] scales = new double[size];
        PageArray condition = workspace.createArray(1, 1, 1);
        Lapack.PreparedCall gesv =
                workspace.prepareCall("gesv", size, x.cols, a, size, workspace.createWork(size), x, size);
        return () -> {
            if (!workspace.load(0, a) || (!isInverse && !workspace.load(1, x))) {
                return false;
            }
            a.normalizeRows(scales);
            if (isInverse) {
                Arrays.fill(x.values, 0);
                for (int index = 0; index < size; index++) {
                    x.values[x.getIndex(index, index)] = scales[index];
                }
            } else {
                x.scaleRows(scales, sideCount);
            }
            System.arraycopy(probes, 0, x.values, probeStart, probes.length);
            a.copyToNative();
            x.copyToNative();
            if (gesv.run() != 0 || !workspace.storeNative(0, x)) {
                return false;
            }
            // The infinity norm of A is below 2 * size.
            condition.values[0] = 2.0 * size * PageArray.findMaxAbs(x.values, probeStart, x.values.length);
            workspace.store(1, condition, Section.ALL);
            return true;
        };
    }

    private static BooleanSupplier prepareDeterminant(PageWorkspace workspace, boolean isLogarithmic) {
        PackedLu lu = new PackedLu(workspace);
        PageArray factors = lu.factors;
        PageArray value = workspace.createArray(1, 1);
        PageArray logarithm = workspace.createArray(1, 1, 1);
        double[] scales = new double[factors.rows];
        return () -> {
            if (!workspace.load(0, factors)) {
                return false;
            }
            factors.normalizeRows(scales);
            lu.factor();
            double real = 1;
            double imag = 0;
            int exponent = 0;
            boolean hasTinyPivot = false;
            for (int step = 0; step < factors.rows; step++) {
                int index = factors.getIndex(step, step);
                double sign = lu.pivotRows[step] == step + 1 ? 1 : -1;
                double nextReal = sign * (real * factors.values[index] - imag * factors.getImag(index));
                double nextImag = sign * (real * factors.getImag(index) + imag * factors.values[index]);
                double magnitude = Math.abs(nextReal) + Math.abs(nextImag);
                hasTinyPivot |= magnitude < MIN_SAFE_PIVOT;
                int shift = PowerOfTwoScaling.getExponent(magnitude);
                real = Math.scalb(nextReal, -shift);
                imag = Math.scalb(nextImag, -shift);
                exponent += shift - Math.getExponent(scales[step]);
            }
            double magnitude = Math.sqrt(real * real + imag * imag);
            for (int part = 0; part < value.partCount; part++) {
                double fraction = part == 0 ? real : imag;
                value.values[part] =
                        magnitude == 0 ? 0 : isLogarithmic ? fraction / magnitude : Math.scalb(fraction, exponent);
            }
            // A determinant may overflow, and its logarithm may be infinite.
            workspace.store(0, value, Section.ALL);
            if (isLogarithmic) {
                logarithm.values[0] = new EquilibratedLu.Determinant(magnitude, exponent).logMagnitude();
                workspace.store(1, logarithm, Section.ALL);
            }
            return !hasTinyPivot || hasNoTinyElement(workspace, factors, scales);
        };
    }

    private static boolean hasNoTinyElement(PageWorkspace workspace, PageArray matrix, double[] scales) {
        workspace.load(0, matrix);
        for (int index = 0; index < matrix.values.length; index++) {
            double value = matrix.values[index];
            if (value != 0 && Math.abs(value) * scales[index / matrix.partCount % matrix.rows] < MIN_SAFE_ELEMENT) {
                return false;
            }
        }
        return true;
    }

    /** The arrays and the call of {@code getrf} for the first operand. */
    private static final class PackedLu {
        final PageArray factors;

        /** The 1-based row that each step exchanged with its own. */
        final int[] pivotRows;

        private final Lapack.ArrayArgument pivots;
        private final Lapack.PreparedCall getrf;

        PackedLu(PageWorkspace workspace) {
            int rows = workspace.getOperand(0).rows();
            int cols = workspace.getOperand(0).cols();
            factors = workspace.createArray(rows, cols);
            pivotRows = new int[Math.min(rows, cols)];
            pivots = workspace.createWork(pivotRows.length);
            getrf = workspace.prepareCall("getrf", rows, cols, factors, rows, pivots);
        }

        /** Whether the reciprocal of a pivot may have overflowed. */
        boolean hasTinyNonzeroPivot() {
            for (int step = 0; step < pivotRows.length; step++) {
                int index = factors.getIndex(step, step);
                double magnitude = Math.abs(factors.values[index]) + Math.abs(factors.getImag(index));
                if (magnitude > 0 && magnitude < MIN_SAFE_PIVOT) {
                    return true;
                }
            }
            return false;
        }

        /** Replaces the Java copy of {@link #factors}, which may be singular, with L and U. */
        void factor() {
            factors.copyToNative();
            int _ = getrf.run();
            factors.copyFromNative();
            MemorySegment.copy(pivots.segment(), JAVA_INT, 0, pivotRows, 0, pivotRows.length);
        }
    }
}
