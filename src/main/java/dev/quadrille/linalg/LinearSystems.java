package dev.quadrille.linalg;

import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.matrix.MatrixInternals.isComposite;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Square systems, inverses and determinants. */
public final class LinearSystems {
    private LinearSystems() {}

    public static Matrix solve(Matrix a, Matrix b) {
        if (isComposite(a) || isComposite(b)) {
            return CompositeSolvers.solve(a, b);
        }

        LinalgProblem problem =
                LinalgProblem.of(LinalgRoutine.SOLVE, a, b).requireSquare("use lstsq for a non-square matrix");
        return copyColumnNames(
                b,
                SymbolicSolver.accepts(problem)
                        ? SymbolicSolver.solve(problem)
                        : SolverBackend.select(problem).solve(problem));
    }

    public static Matrix solveTriangular(Matrix a, Matrix b, Triangle triangle) {
        return solveTriangular(triangle == Triangle.UPPER ? a.triu() : a.tril(), b);
    }

    public static Matrix solveTriangular(Matrix a, Matrix b) {
        if (isComposite(a) || isComposite(b)) {
            return CompositeSolvers.solveTriangular(a, null, b);
        }

        LinalgProblem problem =
                LinalgProblem.of(LinalgRoutine.SOLVE_TRIANGULAR, a, b).requireSquare();
        return copyColumnNames(b, solveTriangular(problem, null));
    }

    /** Solves with the given {@code triangle}; if that is null, detects it and checks the condition number. */
    static Matrix solveTriangular(LinalgProblem problem, @Nullable Triangle triangle) {
        return LapackWorkspace.run(problem, workspace -> {
            Function<LapackMatrix, Matrix> solver = transposed -> solveTriangular(workspace, transposed, triangle);
            // A solve for several columns may continue after an interrupt, and so needs its own copy.
            return problem.rightHandSides().cols() == 1 && problem.matrix().rows() <= BlasOperations.MAX_DIRECT_ORDER
                    ? workspace.readTransposed(solver)
                    : solver.apply(workspace.loadUnchecked(problem.matrix(), problem.type()));
        });
    }

    private static Matrix solveTriangular(
            LapackWorkspace workspace, LapackMatrix transposed, @Nullable Triangle triangle) {
        LinalgProblem problem = workspace.problem();
        if (triangle != null) {
            workspace.requireFinite(problem.matrix(), transposed, true);
            return solveBySubstitution(workspace, transposed, triangle.transposed());
        }
        for (Triangle detected : Triangle.values()) {
            double norm = transposed.boundTriangleNorm(detected);
            if (norm == Double.POSITIVE_INFINITY) {
                workspace.requireFinite(problem.matrix(), transposed, true);
            }
            if (!Double.isNaN(norm)) {
                Conditioning.requireNonsingular(
                        problem.name(), problem.type(), estimateEquilibratedCondition(transposed, detected, norm));
                return solveBySubstitution(workspace, transposed, detected);
            }
        }
        workspace.requireFinite(problem.matrix(), transposed, true);
        throw problem.createError(
                ErrorCode.BAD_ARGUMENT,
                "the matrix is not triangular; use solve, or pass Triangle.UPPER or Triangle.LOWER to read only that triangle");
    }

    public static Matrix inv(Matrix a) {
        if (isComposite(a)) {
            return CompositeSolvers.inv(a);
        }

        LinalgProblem problem =
                LinalgProblem.of(LinalgRoutine.INV, a).requireSquare("use pinv for a non-square matrix");
        return SymbolicSolver.accepts(problem) ? SymbolicSolver.solve(problem) : invert(problem);
    }

    static Matrix invert(LinalgProblem problem) {
        return LapackWorkspace.run(
                problem,
                workspace -> workspace.createTransposedResult(
                        EquilibratedLu.factorInvertible(workspace).invert()));
    }

    public static double det(Matrix a) {
        if (isComposite(a)) {
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED,
                    "det",
                    "returns one real number, but the matrix is " + formatShape(a) + " " + a.dtype()
                            + "; use determinant, which returns a matrix, or slogdet");
        }

        return LapackWorkspace.run(
                LinalgProblem.of(LinalgRoutine.DET, a).requireSquare(),
                workspace -> EquilibratedLu.computeDeterminant(workspace).value());
    }

    /** The determinant of each page of {@code a}, as a 1 x 1 page. */
    public static Matrix determinant(Matrix a) {
        if (isComposite(a)) {
            return CompositeSolvers.determinant(a);
        }
        return computeDeterminant(LinalgProblem.of(LinalgRoutine.DET, a).requireSquare());
    }

    static Matrix computeDeterminant(LinalgProblem problem) {
        return LapackWorkspace.run(problem, workspace -> {
            double value = EquilibratedLu.computeDeterminant(workspace).value();
            return workspace.createUncheckedResult(
                    workspace.allocate(problem.type(), 1, 1).fill((_, _) -> value));
        });
    }

    public static Slogdet slogdet(Matrix a) {
        if (isComposite(a)) {
            return CompositeSolvers.slogdet(a);
        }

        return computeSlogdet(LinalgProblem.of(LinalgRoutine.SLOGDET, a).requireSquare());
    }

    static Slogdet computeSlogdet(LinalgProblem problem) {
        return LapackWorkspace.run(problem, workspace -> {
            EquilibratedLu.Determinant determinant = EquilibratedLu.computeDeterminant(workspace);
            LapackMatrix sign =
                    workspace.allocate(problem.type(), 1, 1).fill((_, _) -> Math.signum(determinant.fraction()));
            LapackMatrix logarithm = sign.generate(1, 1, (_, _) -> determinant.logMagnitude());
            return new Slogdet(workspace.createConstantResult(sign), workspace.createUncheckedResult(logarithm));
        });
    }

    /** Solves with a triangular {@code factor} whose condition number has already been checked. */
    static Matrix solveBySubstitution(Matrix factor, Triangle triangle, Matrix b) {
        if (isComposite(factor) || isComposite(b)) {
            return CompositeSolvers.solveTriangular(factor, triangle, b);
        }

        LinalgProblem problem = LinalgProblem.of(LinalgRoutine.SOLVE_TRIANGULAR, factor, b);
        return copyColumnNames(b, solveTriangular(problem, triangle));
    }

    /** Returns {@code result} with the column names of {@code operand}. */
    static Matrix copyColumnNames(Matrix operand, Matrix result) {
        return operand.columnNames().isEmpty() ? result : result.withColumnNames(operand.columnNames());
    }

    // X' = B' inv(A'), and a row-major matrix is its own column-major transpose.
    private static Matrix solveBySubstitution(LapackWorkspace workspace, LapackMatrix transposed, Triangle triangle) {
        LapackMatrix rightHandSides =
                workspace.loadTransposed(workspace.problem().rightHandSides(), transposed.type());
        // BLAS multiplies by the diagonal's reciprocals, and those of subnormal numbers overflow.
        double minNormal = transposed.type() == DType.F32 ? Float.MIN_NORMAL : Double.MIN_NORMAL;
        boolean hasSubnormalPivot = false;
        for (double pivot : transposed.getDiagonal()) {
            hasSubnormalPivot |= Math.abs(pivot) < minNormal;
        }
        LapackMatrix factor = hasSubnormalPivot ? transposed.copy() : transposed;
        if (hasSubnormalPivot) {
            PowerOfTwoScaling.multiply(factor, PowerOfTwoScaling.SUBNORMAL_SHIFT);
            PowerOfTwoScaling.multiply(rightHandSides, PowerOfTwoScaling.SUBNORMAL_SHIFT);
        }
        BlasOperations.solveTriangularRight(factor, triangle, rightHandSides);
        return workspace.createTransposedResult(rightHandSides);
    }

    private static double estimateEquilibratedCondition(LapackMatrix matrix, Triangle triangle, double norm) {
        double estimate = NormEstimator.estimateCondition(
                matrix, norm, (x, transposed) -> BlasOperations.solveTriangularVector(matrix, triangle, transposed, x));
        if (Conditioning.isFarFromSingular(matrix.type(), estimate)) {
            return estimate;
        }
        double condition = Double.POSITIVE_INFINITY;
        for (Equilibration.Order order : Equilibration.Order.values()) {
            LapackMatrix scaled = matrix.copy();
            boolean isScaled = new Equilibration(scaled, order).isScaled();
            condition = Math.min(
                    condition, Conditioning.estimateTriangular(scaled, triangle == Triangle.UPPER ? 'U' : 'L'));
            scaled.release();
            if (!isScaled) {
                break;
            }
        }
        return condition;
    }
}
