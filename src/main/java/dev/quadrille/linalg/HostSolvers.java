package dev.quadrille.linalg;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Solves on the host with LAPACK, for operands on any device. */
enum HostSolvers implements SolverBackend {
    INSTANCE;

    @Override
    public Matrix solve(LinalgProblem problem) {
        return LapackWorkspace.run(problem, workspace -> {
            EquilibratedLu lu = EquilibratedLu.factorInvertible(workspace);
            return workspace.createTransposedResult(
                    lu.solveRowMajor(workspace.loadTransposed(problem.rightHandSides(), lu.precision())));
        });
    }

    @Override
    public Lu lu(LinalgProblem problem) {
        return LapackWorkspace.run(problem, workspace -> {
            LapackMatrix packed = workspace.loadMatrix();
            // Column scaling does not change the pivots, and prevents overflow.
            int[] exponents = PowerOfTwoScaling.findColumnExponents(packed);
            boolean needsScaling = !PowerOfTwoScaling.isModerate(exponents);
            if (needsScaling) {
                PowerOfTwoScaling.normalizeColumns(packed);
            }
            int stepCount = Math.min(packed.rows(), packed.cols());
            LapackMatrix pivots = packed.allocateIntegers(stepCount);
            int _ = packed.lapack()
                    .call("getrf", packed.rows(), packed.cols(), packed, packed.leadingDimension(), pivots);
            LapackMatrix lower = packed.copyUnitLowerTriangle(stepCount);
            LapackMatrix upper = packed.toUpperTriangle(stepCount);
            int[] pivotRows = pivots.segment().toArray(ValueLayout.JAVA_INT);
            return FactorConditions.createLu(
                    convertPivotsToPermutation(workspace, packed.rows(), pivotRows),
                    workspace.createResult(lower),
                    workspace.createResult(needsScaling ? PowerOfTwoScaling.multiplyColumns(upper, exponents) : upper));
        });
    }

    @Override
    public Cholesky cholesky(LinalgProblem problem) {
        return LapackWorkspace.run(problem, workspace -> {
            LapackMatrix factor = SymmetricMatrices.load(workspace);
            int size = factor.rows();
            // OpenBLAS factors the lower triangle faster than the upper, by more than the cost of the transpose.
            int failedMinorSize = factor.lapack().call("potrf", 'L', size, factor, factor.leadingDimension());
            if (failedMinorSize > 0) {
                throw problem.createError(
                        ErrorCode.SINGULAR,
                        "the matrix is not positive definite: its leading " + failedMinorSize + " x " + failedMinorSize
                                + " block is indefinite or singular; use solve, lu or eigh, or add a multiple of eye");
            }
            factor.clearStrictUpperTriangle();
            // Every element of the factor is at most the root of a diagonal element, and so finite.
            return FactorConditions.createCholesky(workspace.createUncheckedResult(factor.transpose()));
        });
    }

    @Override
    public Qr qr(LinalgProblem problem) {
        return LapackWorkspace.run(problem, workspace -> {
            LapackMatrix packed = workspace.loadMatrix();
            int[] exponents = PowerOfTwoScaling.normalizeColumns(packed);
            int stepCount = Math.min(packed.rows(), packed.cols());
            HouseholderQr reflectors = new HouseholderQr(packed);
            LapackMatrix r = packed.copyUpperTriangle(stepCount, 0);
            PowerOfTwoScaling.multiplyColumns(r, exponents);
            LapackMatrix q = reflectors.generateQ();
            return FactorConditions.createQr(workspace.createResult(q), workspace.createResult(r));
        });
    }

    @Override
    public Svd svd(LinalgProblem problem) {
        return LapackWorkspace.run(problem, workspace -> {
            SingularValues.HostSvd parts = SingularValues.decompose(workspace.loadMatrix());
            return new Svd(
                    workspace.createResult(parts.u()),
                    workspace.createResult(parts.values()),
                    workspace.createResult(parts.vt()));
        });
    }

    @Override
    public Eigh eigh(LinalgProblem problem) {
        return LapackWorkspace.run(problem, workspace -> {
            LapackMatrix vectors = SymmetricMatrices.load(workspace);
            LapackMatrix values = SymmetricMatrices.computeEigenvalues(vectors, 'V');
            return new Eigh(workspace.createResult(values), workspace.createResult(vectors));
        });
    }

    /** The permutation of {@code rows} rows as a result. */
    static Matrix convertPivotsToPermutation(LapackWorkspace workspace, int rows, int[] pivotRows) {
        long[] order = new long[rows];
        convertPivotsToOrder(pivotRows, order);
        return workspace.createConstantResult(
                workspace.allocate(DType.I64, 1, rows).copyFrom(DType.I64, MemorySegment.ofArray(order)));
    }

    /** Fills {@code order} with the row indices after the exchanges of each step with its 1-based pivot row. */
    static void convertPivotsToOrder(int[] pivotRows, long[] order) {
        for (int row = 0; row < order.length; row++) {
            order[row] = row;
        }
        for (int step = 0; step < pivotRows.length; step++) {
            int pivotRow = pivotRows[step] - 1;
            long displaced = order[step];
            order[step] = order[pivotRow];
            order[pivotRow] = displaced;
        }
    }
}
