package dev.quadrille.linalg;

import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.matrix.Matrix;

/** Bases of a matrix's range and null space, and the symmetric-definite generalized eigenproblem. */
public final class Subspaces {
    private Subspaces() {}

    /** The left singular vectors of {@code a} whose singular values count toward its rank. */
    public static Matrix findRange(Matrix a) {
        LinalgProblem problem = LinalgProblem.of(LinalgRoutine.ORTH, a).requireSpectralSize();
        return LapackWorkspace.run(problem, workspace -> {
            SingularValues.HostSvd svd = decomposeNormalized(workspace);
            return workspace.createResult(svd.u().generate(svd.u().rows(), countRank(problem, svd), svd.u()::get));
        });
    }

    /** The orthogonal complement of the right singular vectors of {@code a} that count toward its rank. */
    public static Matrix findNullSpace(Matrix a) {
        LinalgProblem problem = LinalgProblem.of(LinalgRoutine.NULL_SPACE, a).requireSpectralSize();
        return LapackWorkspace.run(problem, workspace -> {
            SingularValues.HostSvd svd = decomposeNormalized(workspace);
            LapackMatrix vt = svd.vt();
            int rank = countRank(problem, svd);
            LapackMatrix basis = vt.generate(vt.cols(), vt.cols() - rank, (row, col) -> row == col + rank ? 1 : 0);
            if (rank > 0) {
                new HouseholderQr(vt.generate(vt.cols(), rank, (row, col) -> vt.get(col, row))).multiply('N', basis);
            }
            return workspace.createResult(basis);
        });
    }

    /** Solves AV = BV diag(values) with V'BV = I, through the Cholesky factor of {@code b}. */
    public static Eigh solveGeneralizedEigenproblem(Matrix a, Matrix b) {
        LinalgProblem problem = LinalgProblem.of(LinalgRoutine.EIGH, a).requireSquare();
        if (b.rows() != a.rows() || b.cols() != a.cols()) {
            throw problem.createError(
                    ErrorCode.SHAPE_MISMATCH, "a is " + formatShape(a) + " but b is " + formatShape(b));
        }
        LapackWorkspace.run(
                problem, workspace -> SymmetricMatrices.load(workspace).rows());
        Cholesky factor = Decompositions.cholesky(b);
        Matrix lower = factor.l();
        Conditioning.requireNonsingular("eigh", lower.dtype(), factor.condition());
        Matrix half = LinearSystems.solveBySubstitution(lower, Triangle.LOWER, a.withColumnNames());
        Matrix reduced = LinearSystems.solveBySubstitution(lower, Triangle.LOWER, half.t());
        Eigh standard = Decompositions.eigh(reduced.add(reduced.t()).mul(0.5));
        return new Eigh(
                standard.values(), LinearSystems.solveBySubstitution(lower.t(), Triangle.UPPER, standard.vectors()));
    }

    private static SingularValues.HostSvd decomposeNormalized(LapackWorkspace workspace) {
        LapackMatrix matrix = workspace.loadMatrix();
        PowerOfTwoScaling.normalize(matrix);
        return SingularValues.decompose(matrix);
    }

    private static int countRank(LinalgProblem problem, SingularValues.HostSvd svd) {
        Node matrix = problem.matrix();
        return SingularValues.countAbove(
                svd.values(), Conditioning.getRankTolerance(problem.type(), matrix.rows(), matrix.cols()));
    }
}
