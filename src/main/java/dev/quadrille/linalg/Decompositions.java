package dev.quadrille.linalg;

import static dev.quadrille.matrix.MatrixInternals.isComposite;

import dev.quadrille.device.cpu.blas.Lapack;
import dev.quadrille.matrix.Matrix;

/** Matrix factorizations and eigendecompositions. */
public final class Decompositions {
    private Decompositions() {}

    public static Lu lu(Matrix a) {
        if (isComposite(a)) {
            return CompositeSolvers.lu(a);
        }

        LinalgProblem problem = LinalgProblem.of(LinalgRoutine.LU, a);
        return SolverBackend.select(problem).lu(problem);
    }

    public static Qr qr(Matrix a) {
        if (isComposite(a)) {
            return CompositeSolvers.qr(a);
        }

        LinalgProblem problem = LinalgProblem.of(LinalgRoutine.QR, a);
        Qr parts = SolverBackend.select(problem).qr(problem);
        return new Qr(parts.q(), LinearSystems.copyColumnNames(a, parts.r()), parts.conditionEstimate());
    }

    public static Cholesky cholesky(Matrix a) {
        if (isComposite(a)) {
            return CompositeSolvers.cholesky(a);
        }

        LinalgProblem problem = LinalgProblem.of(LinalgRoutine.CHOLESKY, a).requireSquare();
        return SolverBackend.select(problem).cholesky(problem);
    }

    public static Svd svd(Matrix a) {
        if (isComposite(a)) {
            return CompositeSolvers.svd(a);
        }

        LinalgProblem problem = LinalgProblem.of(LinalgRoutine.SVD, a).requireSpectralSize();
        Svd parts = SolverBackend.select(problem).svd(problem);
        return new Svd(parts.u(), parts.s(), LinearSystems.copyColumnNames(a, parts.vt()));
    }

    public static Eigh eigh(Matrix a) {
        if (isComposite(a)) {
            return CompositeSolvers.eigh(a);
        }

        LinalgProblem problem =
                LinalgProblem.of(LinalgRoutine.EIGH, a).requireSquare().requireSpectralSize();
        return SolverBackend.select(problem).eigh(problem);
    }

    public static Matrix eigvalsh(Matrix a) {
        if (isComposite(a)) {
            return CompositeSolvers.eigvalsh(a);
        }

        return computeSymmetricEigenvalues(
                LinalgProblem.of(LinalgRoutine.EIGVALSH, a).requireSquare());
    }

    static Matrix computeSymmetricEigenvalues(LinalgProblem problem) {
        return LapackWorkspace.run(
                problem,
                workspace -> workspace.createResult(
                        SymmetricMatrices.computeEigenvalues(SymmetricMatrices.load(workspace), 'N')));
    }

    public static Eig eig(Matrix a) {
        if (isComposite(a)) {
            return CompositeSolvers.eig(a);
        }

        return computeEig(LinalgProblem.of(LinalgRoutine.EIG, a).requireSquare());
    }

    static Eig computeEig(LinalgProblem problem) {
        return LapackWorkspace.run(problem, workspace -> {
            LapackMatrix matrix = workspace.loadMatrix();
            int size = matrix.rows();
            LapackMatrix real = matrix.allocate(size, 1);
            LapackMatrix imaginary = matrix.allocate(size, 1);
            LapackMatrix packed = matrix.allocate(size, size);
            matrix.completeWithWork(
                    "geev",
                    'N',
                    'V',
                    size,
                    matrix,
                    matrix.leadingDimension(),
                    real,
                    imaginary,
                    Lapack.UNUSED,
                    1,
                    packed,
                    packed.leadingDimension(),
                    Lapack.WORKSPACE);
            // LAPACK packs the eigenvectors p + iq and p - iq of a conjugate pair as the two columns p and q.
            LapackMatrix realVectors = matrix;
            LapackMatrix imaginaryVectors = matrix.allocateZeros(size, size);
            double[] imaginaryParts = imaginary.toArray();
            for (int col = 0; col < size; col++) {
                int firstOfPair = imaginaryParts[col] < 0 ? col - 1 : col;
                realVectors.copyColumn(col, packed, firstOfPair);
                if (imaginaryParts[col] != 0) {
                    imaginaryVectors.copyColumn(col, packed, firstOfPair + 1);
                }
                imaginaryParts[col] = imaginaryParts[col] < 0 ? -1 : 1;
            }
            imaginaryVectors.scaleColumns(imaginaryParts);
            return new Eig(
                    workspace.createResult(real),
                    workspace.createResult(imaginary),
                    workspace.createResult(realVectors),
                    workspace.createResult(imaginaryVectors));
        });
    }

    public static Hessenberg hessenberg(Matrix a) {
        return LapackWorkspace.run(LinalgProblem.of(LinalgRoutine.HESSENBERG, a).requireSquare(), workspace -> {
            LapackMatrix packed = workspace.loadMatrix();
            int exponent = PowerOfTwoScaling.normalize(packed);
            int size = packed.rows();
            LapackMatrix reflectorScales = packed.allocate(size, 1);
            packed.completeWithWork(
                    "gehrd", size, 1, size, packed, packed.leadingDimension(), reflectorScales, Lapack.WORKSPACE);
            LapackMatrix h = packed.copyUpperTriangle(size, -1);
            PowerOfTwoScaling.multiply(h, exponent);
            packed.completeWithWork(
                    "orghr", size, 1, size, packed, packed.leadingDimension(), reflectorScales, Lapack.WORKSPACE);
            return new Hessenberg(workspace.createResult(h), workspace.createResult(packed));
        });
    }
}
