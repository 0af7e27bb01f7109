package dev.quadrille.linalg;

import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.MatrixInternals.isComposite;
import static dev.quadrille.matrix.complex.ComplexParts.isComplex;
import static dev.quadrille.matrix.ops.MatrixCombinations.where;

import dev.quadrille.device.cpu.blas.Lapack;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Norm;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** Singular values, and the rank, condition number and pseudo-inverse derived from them. */
public final class SingularValues {
    /** A thin SVD in host memory. */
    record HostSvd(LapackMatrix u, LapackMatrix values, LapackMatrix vt) {}

    private SingularValues() {}

    public static Matrix svdvals(Matrix a) {
        if (isComposite(a)) {
            return CompositeSolvers.svdvals(a);
        }

        return computeValues(LinalgProblem.of(LinalgRoutine.SVDVALS, a));
    }

    static Matrix computeValues(LinalgProblem problem) {
        return LapackWorkspace.run(problem, workspace -> workspace.createResult(computeValues(workspace.loadMatrix())));
    }

    public static int rank(Matrix a, OptionalDouble tolerance) {
        if (isComplex(a) && a.ndim() == 2) {
            return rank(CompositeSolvers.embed("rank", a), tolerance) / 2;
        }

        LinalgProblem problem = LinalgProblem.of(LinalgRoutine.RANK, a);
        double relativeTolerance = validateTolerance(
                problem, tolerance.orElse(Conditioning.getRankTolerance(problem.type(), a.rows(), a.cols())));
        return LapackWorkspace.run(problem, workspace -> countAbove(computeScaledValues(workspace), relativeTolerance));
    }

    public static double cond(Matrix a, Norm norm) {
        if (isComplex(a) && a.ndim() == 2) {
            double condition = cond(CompositeSolvers.embed("cond", a), norm);
            boolean isInvertible = condition * Conditioning.getEpsilon(a.dtype().partType()) < 1;
            return norm == Norm.TWO || !isInvertible
                    ? condition
                    : a.norm(norm).mul(LinearSystems.inv(a).norm(norm)).item();
        }

        LinalgProblem problem = LinalgProblem.of(LinalgRoutine.COND, a);
        if (a.size() == 0) {
            return 1;
        }
        if (norm != Norm.TWO) {
            problem.requireSquare("a non-square matrix requires Norm.TWO");
            return LapackWorkspace.run(problem, workspace -> computeConditionFromInverse(workspace, norm));
        }
        return LapackWorkspace.run(problem, workspace -> {
            LapackMatrix values = computeScaledValues(workspace);
            double smallest = values.get(values.size() - 1);
            return smallest == 0 ? Double.POSITIVE_INFINITY : values.get(0) / smallest;
        });
    }

    public static Matrix pinv(Matrix a, OptionalDouble tolerance) {
        if (isComposite(a)) {
            return tryInvertPages(a, tolerance)
                    .orElseGet(() -> CompositeSolvers.mapEmbedded("pinv", a, page -> pinv(page, tolerance)));
        }

        LinalgProblem problem = LinalgProblem.of(LinalgRoutine.PINV, a).requireSpectralSize();
        double relativeTolerance = validateTolerance(
                problem, tolerance.orElse(Conditioning.getDependenceTolerance(problem.type(), a.rows(), a.cols())));
        return LapackWorkspace.run(problem, workspace -> {
            LapackMatrix matrix = workspace.load(problem.matrix(), DType.F64);
            int exponent = PowerOfTwoScaling.normalize(matrix);
            HostSvd parts = decompose(matrix);
            int rank = countAbove(parts.values(), relativeTolerance);
            LapackMatrix u = parts.u();
            double[] reciprocals = parts.values().toArray();
            Arrays.setAll(reciprocals, index -> index < rank ? 1 / reciprocals[index] : 0);
            u.scaleColumns(reciprocals);
            // pinv(A)' = U inv(S) V'
            LapackMatrix transposed = BlasOperations.multiply(u, parts.vt());
            PowerOfTwoScaling.multiply(transposed, -exponent);
            return workspace.createTransposedResult(transposed);
        });
    }

    /** The pseudo-inverses of small, regular pages, from the SVD of the whole batch. */
    private static Optional<Matrix> tryInvertPages(Matrix a, OptionalDouble tolerance) {
        DType type = isComplex(a) ? a.dtype() : LinalgProblem.getResultType(a);
        double relativeTolerance = tolerance.orElse(Conditioning.getDependenceTolerance(type, a.rows(), a.cols()));
        List<Matrix> parts = relativeTolerance >= 0 && getDevice(a).supportsF64()
                ? new Batches("pinv", a.to(isComplex(a) ? DType.C128 : DType.F64))
                        .tryRunKernel(OrthogonalKernels.createSvd(LinalgRoutine.PINV, a))
                : null;
        if (parts == null) {
            return Optional.empty();
        }
        Matrix values = parts.get(1);
        Matrix reciprocals = where(values.gt(values.max(-2).mul(relativeTolerance)), values.rdiv(1), values.mul(0));
        Matrix inverse = parts.get(2)
                .mul(reciprocals)
                .h()
                .matmul(parts.get(0).h())
                .to(type)
                .eval();
        return inverse.isFinite().all().getLong(0) == 0 ? Optional.empty() : Optional.of(inverse);
    }

    /** Computes the thin SVD, overwriting {@code matrix}. */
    static HostSvd decompose(LapackMatrix matrix) {
        int count = Math.min(matrix.rows(), matrix.cols());
        HostSvd parts = new HostSvd(
                matrix.allocate(matrix.rows(), count),
                matrix.allocate(count, 1),
                matrix.allocate(count, matrix.cols()));
        matrix.completeWithWork(
                "gesdd",
                'S',
                matrix.rows(),
                matrix.cols(),
                matrix,
                matrix.leadingDimension(),
                parts.values(),
                parts.u(),
                parts.u().leadingDimension(),
                parts.vt(),
                parts.vt().leadingDimension(),
                Lapack.WORKSPACE,
                matrix.allocateIntegers(8 * count));
        return parts;
    }

    private static LapackMatrix computeValues(LapackMatrix matrix) {
        LapackMatrix values = matrix.allocate(Math.min(matrix.rows(), matrix.cols()), 1);
        matrix.completeWithWork(
                "gesdd",
                'N',
                matrix.rows(),
                matrix.cols(),
                matrix,
                matrix.leadingDimension(),
                values,
                Lapack.UNUSED,
                1,
                Lapack.UNUSED,
                1,
                Lapack.WORKSPACE,
                matrix.allocateIntegers(8 * values.size()));
        return values;
    }

    /** The singular values of the normalized matrix, which cannot overflow. */
    private static LapackMatrix computeScaledValues(LapackWorkspace workspace) {
        LapackMatrix matrix = workspace.loadMatrix();
        PowerOfTwoScaling.normalize(matrix);
        return computeValues(matrix);
    }

    private static double computeConditionFromInverse(LapackWorkspace workspace, Norm norm) {
        Node operand = workspace.problem().matrix();
        LapackMatrix matrix =
                norm == Norm.ONE ? workspace.load(operand, DType.F64) : workspace.loadTransposed(operand, DType.F64);
        PowerOfTwoScaling.normalize(matrix);
        double matrixNorm = matrix.computeOneNorm();
        LapackMatrix pivots = matrix.allocateIntegers(matrix.rows());
        if (matrix.lapack().call("getrf", matrix.rows(), matrix.rows(), matrix, matrix.leadingDimension(), pivots)
                > 0) {
            return Double.POSITIVE_INFINITY;
        }
        matrix.completeWithWork("getri", matrix.rows(), matrix, matrix.leadingDimension(), pivots, Lapack.WORKSPACE);
        return Double.isFinite(matrix.findMaxAbs()) ? matrixNorm * matrix.computeOneNorm() : Double.POSITIVE_INFINITY;
    }

    static int countAbove(LapackMatrix values, double relativeTolerance) {
        double[] descending = values.toArray();
        int count = 0;
        while (count < descending.length && descending[count] > relativeTolerance * descending[0]) {
            count++;
        }
        return count;
    }

    private static double validateTolerance(LinalgProblem problem, double relativeTolerance) {
        if (!(relativeTolerance >= 0)) {
            throw problem.createError(
                    ErrorCode.BAD_ARGUMENT,
                    "tolerance must be a non-negative fraction of the largest singular value, such as 1e-10, got "
                            + relativeTolerance);
        }
        return relativeTolerance;
    }
}
