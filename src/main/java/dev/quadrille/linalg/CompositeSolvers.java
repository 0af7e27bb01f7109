package dev.quadrille.linalg;

import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.matrix.complex.ComplexParts.isComplex;
import static dev.quadrille.matrix.complex.ComplexParts.mapParts;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.complex.ComplexReductions;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.ops.MatrixFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The solvers and decompositions of operands that are complex or have leading batch axes.
 *
 * <p>Small, regular pages go through {@link BatchedElimination} or a {@link PageKernel}. Any others are solved one by one,
 * complex ones with LAPACK's complex routines. A system that {@link ComplexSystems} declines is solved as the real one of twice its size.
 */
final class CompositeSolvers {
    private CompositeSolvers() {}

    static Matrix solve(Matrix a, Matrix b) {
        Batches batches = new Batches("solve", requireSquare("solve", a), b);
        Function<List<Matrix>, Matrix> solvePage =
                pages -> solvePage("solve", pages, LinearSystems::solve, ComplexSystems::trySolve);
        Matrix solution = BatchedElimination.isProfitable(batches, a, b)
                ? new BatchedElimination(batches, a, b).solve(solvePage)
                : batches.solveCheckingCondition(
                        EliminationKernels.createSolve(a, b), HostSolvers.INSTANCE::solve, solvePage);
        return solution.ndim() == 2 ? LinearSystems.copyColumnNames(b, solution) : solution;
    }

    static Matrix lstsq(Matrix a, Matrix b) {
        return new Batches("lstsq", a, b)
                .solve(
                        LinalgRoutine.LSTSQ,
                        LeastSquares::solve,
                        pages -> solvePage("lstsq", pages, LeastSquares::lstsq, ComplexSystems::trySolveLeastSquares));
    }

    static Matrix inv(Matrix a) {
        Batches batches = new Batches("inv", requireSquare("inv", a));
        if (!BatchedElimination.isProfitable(batches, a, a)) {
            return batches.solveCheckingCondition(
                    EliminationKernels.createInverse(a),
                    LinearSystems::invert,
                    pages -> isComplex(a)
                            ? ComplexSystems.tryInvert(pages.getFirst())
                                    .orElseGet(() -> mapEmbedded("inv", pages.getFirst(), LinearSystems::inv))
                            : LinearSystems.inv(pages.getFirst()));
        }
        Matrix identity = MatrixFactory.eye(a.rows(), a.rows(), a.dtype()).on(a.device());
        return new BatchedElimination(batches, a, identity).solve(pages -> LinearSystems.inv(pages.getFirst()));
    }

    /** Applies {@code function}, which commutes with the real embedding, to each page of {@code a}. */
    static Matrix mapEmbedded(String operation, Matrix a, UnaryOperator<Matrix> function) {
        return new Batches(operation, a).map(pages -> {
            Matrix page = pages.getFirst();
            if (!isComplex(page)) {
                return function.apply(page);
            }
            Matrix result = function.apply(embed(operation, page));
            return unstackParts(result.slice(":, :" + result.cols() / 2));
        });
    }

    /** Solves with the triangle of {@code a}, which is detected, and its condition checked, if it is null. */
    static Matrix solveTriangular(Matrix a, @Nullable Triangle triangle, Matrix b) {
        String operation = "solveTriangular";
        Batches batches = new Batches(operation, requireSquare(operation, a), b);
        List<Matrix> solutions =
                triangle == null ? null : batches.tryRunKernel(EliminationKernels.createSubstitution(triangle, b));
        if (solutions != null) {
            return solutions.getFirst().ndim() == 2
                    ? LinearSystems.copyColumnNames(b, solutions.getFirst())
                    : solutions.getFirst();
        }
        return batches.solve(
                LinalgRoutine.SOLVE_TRIANGULAR, problem -> LinearSystems.solveTriangular(problem, triangle), pages -> {
                    Matrix factor = pages.get(0);
                    Matrix sides = pages.get(1);
                    if (!isComplex(factor) && !isComplex(sides)) {
                        return triangle == null
                                ? LinearSystems.solveTriangular(factor, sides)
                                : LinearSystems.solveBySubstitution(factor, triangle, sides);
                    }
                    LinalgProblem.requireRows(operation, factor.rows(), sides);
                    DType type = ComplexParts.promote(pages);
                    Matrix solution = new ComplexLapack(operation, factor.to(type))
                            .solveTriangular(
                                    triangle == null ? detectTriangle(factor) : triangle,
                                    sides.to(type),
                                    triangle == null);
                    return LinearSystems.copyColumnNames(sides, solution);
                });
    }

    static Slogdet slogdet(Matrix a) {
        Batches batches = new Batches("slogdet", requireSquare("slogdet", a));
        Slogdet fused = BatchedElimination.isProfitable(batches, a, a)
                ? new BatchedElimination(batches, a, null).tryComputeSlogdet()
                : null;
        if (fused != null) {
            return fused;
        }
        List<Matrix> parts =
                decompose(EliminationKernels.createDeterminant(true), a, LinearSystems::computeSlogdet, lapack -> {
                    Lu lu = lapack.factorLu();
                    Matrix diagonal = lu.u().diag();
                    return new Slogdet(
                            diagonal.sign().prod().mul(computeParity(lu)),
                            diagonal.abs().log().sum());
                });
        return new Slogdet(parts.get(0), parts.get(1));
    }

    static Matrix determinant(Matrix a) {
        Batches batches = new Batches("determinant", requireSquare("determinant", a));
        Matrix fused = BatchedElimination.isProfitable(batches, a, a)
                ? new BatchedElimination(batches, a, null).tryComputeDeterminant()
                : null;
        return fused != null
                ? fused
                : batches.solve(
                        EliminationKernels.createDeterminant(false),
                        LinearSystems::computeDeterminant,
                        pages -> isComplex(a)
                                ? multiplyPivots(new ComplexLapack("determinant", pages.getFirst()).factorLu())
                                : LinearSystems.determinant(pages.getFirst()));
    }

    static Lu lu(Matrix a) {
        List<Matrix> parts = decompose(
                EliminationKernels.createLu(a),
                a,
                problem -> SolverBackend.select(problem).lu(problem),
                ComplexLapack::factorLu);
        return FactorConditions.createLu(parts.get(0), parts.get(1), parts.get(2));
    }

    static Qr qr(Matrix a) {
        List<Matrix> parts = decompose(
                OrthogonalKernels.createQr(a),
                a,
                problem -> SolverBackend.select(problem).qr(problem),
                ComplexLapack::factorQr);
        return FactorConditions.createQr(parts.get(0), LinearSystems.copyColumnNames(a, parts.get(1)));
    }

    static Cholesky cholesky(Matrix a) {
        List<Matrix> parts = decompose(
                EliminationKernels.createCholesky(requireSquare("cholesky", a)),
                a,
                problem -> SolverBackend.select(problem).cholesky(problem),
                ComplexLapack::factorCholesky);
        return FactorConditions.createCholesky(parts.getFirst());
    }

    static Svd svd(Matrix a) {
        List<Matrix> parts = decompose(
                OrthogonalKernels.createSvd(LinalgRoutine.SVD, a),
                a,
                problem -> SolverBackend.select(problem).svd(problem.requireSpectralSize()),
                lapack -> lapack.factorSvd(true));
        return new Svd(parts.get(0), parts.get(1), LinearSystems.copyColumnNames(a, parts.get(2)));
    }

    static Matrix svdvals(Matrix a) {
        return new Batches("svdvals", a)
                .solve(
                        OrthogonalKernels.createSvd(LinalgRoutine.SVDVALS, a),
                        SingularValues::computeValues,
                        pages -> isComplex(a)
                                ? new ComplexLapack("svdvals", pages.getFirst())
                                        .factorSvd(false)
                                        .s()
                                : SingularValues.svdvals(pages.getFirst()));
    }

    static Eigh eigh(Matrix a) {
        List<Matrix> parts = decompose(
                OrthogonalKernels.createEigh(a, true),
                requireSquare("eigh", a),
                problem -> SolverBackend.select(problem).eigh(problem.requireSpectralSize()),
                lapack -> lapack.computeEigh(true));
        return new Eigh(parts.get(0), parts.get(1));
    }

    static Matrix eigvalsh(Matrix a) {
        return new Batches("eigvalsh", requireSquare("eigvalsh", a))
                .solve(
                        OrthogonalKernels.createEigh(a, false),
                        Decompositions::computeSymmetricEigenvalues,
                        pages -> isComplex(a)
                                ? new ComplexLapack("eigvalsh", pages.getFirst())
                                        .computeEigh(false)
                                        .values()
                                : Decompositions.eigvalsh(pages.getFirst()));
    }

    static Eig eig(Matrix a) {
        List<Matrix> pair = new Batches("eig", requireSquare("eig", a)).tryRunKernel(OrthogonalKernels.createEig(a));
        if (pair != null) {
            return new Eig(
                    pair.get(0).real(),
                    pair.get(0).imag(),
                    pair.get(1).real(),
                    pair.get(1).imag());
        }
        List<Matrix> parts = decomposeEach(LinalgRoutine.EIG, a, Decompositions::computeEig, ComplexLapack::computeEig);
        return new Eig(parts.get(0), parts.get(1), parts.get(2), parts.get(3));
    }

    /** The real matrix of twice the size of {@code a}, in which each singular value of {@code a} occurs twice. */
    static Matrix embed(String operation, Matrix a) {
        return ComplexReductions.embed(requireFinite(operation, a));
    }

    static Matrix requireSquare(String operation, Matrix a) {
        if (a.rows() != a.cols()) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    operation,
                    "the matrix is " + formatShape(a) + "; its last two sizes must be equal");
        }
        return a;
    }

    /** Evaluates the two-dimensional {@code operand}, and returns it unless an element is infinite or NaN. */
    static Matrix requireFinite(String operation, Matrix operand) {
        Matrix isFinite = operand.eval().isFinite();
        if (isFinite.all().getLong(0) == 0) {
            long index = isFinite.argmin().getLong(0);
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    "a " + formatShape(operand) + " operand has a non-finite value at row " + index / operand.cols()
                            + ", column " + index % operand.cols() + "; replace such elements with setWhere");
        }
        return operand;
    }

    private static <T extends Factorization> List<Matrix> decompose(
            PageKernel kernel, Matrix a, Function<LinalgProblem, T> real, Function<ComplexLapack, T> complex) {
        List<Matrix> parts = new Batches(kernel.routine().label(), a).tryRunKernel(kernel);
        return parts != null ? parts : decomposeEach(kernel.routine(), a, real, complex);
    }

    /** The stacked parts from the solver of a single matrix, which handles every case. */
    private static <T extends Factorization> List<Matrix> decomposeEach(
            LinalgRoutine routine, Matrix a, Function<LinalgProblem, T> real, Function<ComplexLapack, T> complex) {
        Function<T, List<Matrix>> listParts = result -> Lists.map(result.parts(), Map.Entry::getValue);
        return new Batches(routine.label(), a)
                .solveAll(
                        routine,
                        real.andThen(listParts),
                        pages -> listParts.apply(complex.apply(new ComplexLapack(routine.label(), pages.getFirst()))));
    }

    private static Matrix solvePage(
            String operation,
            List<Matrix> pages,
            BinaryOperator<Matrix> solver,
            BiFunction<Matrix, Matrix, Optional<Matrix>> complexSolver) {
        Matrix a = pages.get(0);
        Matrix b = pages.get(1);
        if (!isComplex(a) && !isComplex(b)) {
            return solver.apply(a, b);
        }
        LinalgProblem.requireRows(operation, a.rows(), b);
        DType type = ComplexParts.promote(List.of(a, b));
        Optional<Matrix> solution = isComplex(a) ? complexSolver.apply(a.to(type), b.to(type)) : Optional.empty();
        return LinearSystems.copyColumnNames(b, solution.orElseGet(() -> solveEmbedded(operation, a, b, solver)));
    }

    private static Matrix solveEmbedded(String operation, Matrix a, Matrix b, BinaryOperator<Matrix> solver) {
        DType type = ComplexParts.promote(List.of(a, b));
        ComplexParts sides = ComplexParts.of(requireFinite(operation, b), type);
        if (isComplex(a)) {
            Matrix stacked = MatrixCombinations.vstack(List.of(sides.real(), sides.imag()));
            return unstackParts(solver.apply(embed(operation, a.to(type)), stacked));
        }
        Matrix solution = solver.apply(a, MatrixCombinations.hstack(List.of(sides.real(), sides.imag())));
        return ComplexParts.wrap(solution.slice(":, :" + b.cols()), solution.slice(":, " + b.cols() + ":"));
    }

    private static Matrix unstackParts(Matrix stacked) {
        return ComplexParts.wrap(stacked.head(stacked.rows() / 2), stacked.tail(stacked.rows() / 2));
    }

    private static Triangle detectTriangle(Matrix a) {
        if (a.tril(-1).any().getLong(0) == 0) {
            return Triangle.UPPER;
        }
        if (a.triu(1).any().getLong(0) == 0) {
            return Triangle.LOWER;
        }
        throw new QuadrilleException(
                ErrorCode.BAD_ARGUMENT,
                "solveTriangular",
                "the matrix is not triangular; use solve, or pass Triangle.UPPER or Triangle.LOWER");
    }

    /** The product of the pivots, with their exponents summed separately, so that only the result can overflow. */
    private static Matrix multiplyPivots(Lu lu) {
        Matrix pivots = lu.u().diag();
        double[] real = pivots.real().toVector();
        double[] imag = pivots.imag().toVector();
        int[] exponents = new int[real.length];
        double magnitude = 1;
        for (int index = 0; index < real.length; index++) {
            magnitude *= Math.hypot(real[index], imag[index]);
            exponents[index] = magnitude == 0 ? 0 : Math.getExponent(magnitude);
            magnitude = Math.scalb(magnitude, -exponents[index]);
        }
        int total = Arrays.stream(exponents).sum();
        Matrix scales = MatrixFactory.column(Arrays.stream(exponents)
                .mapToDouble(exponent -> Math.scalb(1.0, -exponent))
                .toArray());
        Matrix fraction = pivots.on("cpu").to(DType.C128).mul(scales).prod().mul(computeParity(lu));
        return mapParts(fraction, part -> part.mul(Math.scalb(1.0, total / 2)).mul(Math.scalb(1.0, total - total / 2)))
                .to(pivots.dtype())
                .on(pivots.device());
    }

    /** 1 if the row permutation of {@code lu} is even, and otherwise -1. */
    private static long computeParity(Lu lu) {
        double[] order = lu.permutation().toVector();
        long parity = 1;
        for (int index = 0; index < order.length; index++) {
            while (order[index] != index) {
                int target = (int) order[index];
                order[index] = order[target];
                order[target] = target;
                parity = -parity;
            }
        }
        return parity;
    }
}
