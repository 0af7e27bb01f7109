package dev.quadrille.sparse;

import static dev.quadrille.Workbench.arange;
import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.eigsh;
import static dev.quadrille.Workbench.eigvalsh;
import static dev.quadrille.Workbench.eye;
import static dev.quadrille.Workbench.kron;
import static dev.quadrille.Workbench.linspace;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.ones;
import static dev.quadrille.Workbench.sparse;
import static dev.quadrille.Workbench.sparseDiags;
import static dev.quadrille.Workbench.sparseEye;
import static dev.quadrille.Workbench.svds;
import static dev.quadrille.Workbench.svdvals;
import static dev.quadrille.Workbench.vstack;
import static dev.quadrille.Workbench.zeros;
import static dev.quadrille.sparse.SparseFixtures.assertClose;
import static dev.quadrille.sparse.SparseFixtures.createGrid;
import static dev.quadrille.sparse.SparseFixtures.createIrregular;
import static dev.quadrille.testing.MatrixAssertions.assertFails;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.linalg.Eigh;
import dev.quadrille.linalg.TruncatedSvd;
import dev.quadrille.matrix.Matrix;
import org.junit.jupiter.api.Test;

class SparseEigensolverTest {
    @Test
    void repeatedEigenvaluesAreAllFound() {
        SparseMatrix a = kron(sparseEye(2), createGrid(9, 0));
        Matrix expected = eigvalsh(a.toDense());
        assertEigenpairs(eigsh(a, 7), a, sparseEye(162), expected.tail(7));
        assertEigenpairs(eigsh(a, 7, 0.0), a, sparseEye(162), expected.head(7));
        assertEigenpairs(
                eigsh(a.neg(), 2),
                a.neg(),
                sparseEye(162),
                expected.tail(2).neg().flip(0));
        assertEigenpairs(eigsh(sparseEye(40), 3), sparseEye(40), sparseEye(40), ones(3, 1));
    }

    @Test
    void wellSeparatedEigenvaluesOfLongVectorsAreFound() {
        SparseMatrix diagonal = sparseDiags(vstack(linspace(-1, 1, 20_000).reshape(20_000, 1), column(9, -7, 9, 5)));
        assertEigenpairs(eigsh(diagonal, 3), diagonal, sparseEye(20_004), column(-7, 9, 9));
    }

    @Test
    void clusteredEigenvaluesOfEitherSignAreFound() {
        SparseMatrix grid = createGrid(40, 0);
        SparseMatrix identity = sparseEye(1600);
        Matrix path = arange(1, 41).mul(Math.PI / 41).cos().mul(2).rsub(2);
        Matrix spectrum = path.add(path.t()).reshape(1600, 1).sort(0);
        for (double offset : new double[] {0, 1000}) {
            SparseMatrix shifted = grid.add(identity.mul(offset));
            Matrix expected = spectrum.tail(4).add(offset);
            assertEigenpairs(eigsh(shifted, 4), shifted, identity, expected);
            assertEigenpairs(
                    eigsh(shifted.neg(), 4),
                    shifted.neg(),
                    identity,
                    expected.neg().flip(0));
        }
        SparseMatrix centered = grid.sub(identity.mul(4));
        assertEigenpairs(
                eigsh(centered, 6),
                centered,
                identity,
                vstack(spectrum.head(3), spectrum.tail(3)).sub(4));
        assertClose(svds(grid, 3).values(), spectrum.tail(3), 1e-12);
    }

    @Test
    void asymmetryIsFoundInEitherTriangle() {
        for (String elements : new String[] {"1 0 0; 0 1 2; 3 2 1", "1 0 0; 0 1 0; 3 0 1", "1 0 3; 0 1 0; 0 0 1"}) {
            assertFails(ErrorCode.BAD_ARGUMENT, () -> eigsh(sparse(matrix(elements)), 1), "is 3.0 but");
        }
    }

    @Test
    void shiftMayBeEigenvalue() {
        SparseMatrix grid = createGrid(9, 0);
        SparseMatrix laplacian = grid.sub(sparseDiags(grid.sum(1)));
        assertEigenpairs(
                eigsh(laplacian, 4, 0.0),
                laplacian,
                sparseEye(81),
                eigvalsh(laplacian.toDense()).head(4));
        SparseMatrix diagonal = sparseDiags(arange(50));
        assertEigenpairs(eigsh(diagonal, 3, 20.0), diagonal, sparseEye(50), column(19, 20, 21));
    }

    @Test
    void massMatrixDefinesInnerProduct() {
        SparseMatrix stiffness = sparseDiags(60, new long[] {-1, 0, 1}, -1e9, 2e9, -1e9);
        SparseMatrix mass = sparseDiags(60, new long[] {-1, 0, 1}, 1, 4, 1);
        Matrix cosines = arange(1, 61).reshape(60, 1).mul(Math.PI / 61).cos();
        Matrix expected = cosines.rsub(1).div(cosines.add(2)).mul(1e9);
        assertEigenpairs(eigsh(stiffness, 3, 0, mass), stiffness, mass, expected.head(3));
        assertEigenpairs(eigsh(stiffness, 3, mass), stiffness, mass, expected.tail(3));
        assertFails(ErrorCode.SINGULAR, () -> eigsh(stiffness, 3, mass.neg()), "mass matrix is not positive definite");
    }

    @Test
    void smallAndRankDeficientMatricesAreSolved() {
        SparseMatrix small = sparse(matrix("2 1; 1 2"));
        assertEigenpairs(eigsh(small, 2), small, sparseEye(2), column(1, 3));
        SparseMatrix rankOne = sparse(ones(40, 40));
        assertEigenpairs(eigsh(rankOne, 3), rankOne, sparseEye(40), column(0, 0, 40));
        assertClose(eigsh(sparse(zeros(30, 30)), 2).values(), zeros(2, 1), 0);
        assertFails(ErrorCode.BAD_ARGUMENT, () -> eigsh(small, 3), "k is 3");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> eigsh(createGrid(3, 0.5), 1), "not symmetric");
    }

    @Test
    void svdsMatchesDense() {
        for (int[] shape : new int[][] {{150, 40}, {40, 90}, {6, 40}}) {
            SparseFixtures.Sample sample = createIrregular(1, shape[0], shape[1]);
            TruncatedSvd result = svds(sample.sparse(), 4);
            assertClose(result.values(), svdvals(sample.dense()).head(4).flip(0), 1e-12);
            assertClose(
                    sample.dense().matmul(result.vt().t()),
                    result.u().mul(result.s().t()),
                    1e-9);
            assertClose(result.u().t().matmul(result.u()), eye(4), 1e-12);
        }
    }

    private static void assertEigenpairs(Eigh result, SparseMatrix a, SparseMatrix mass, Matrix expected) {
        Matrix vectors = result.vectors();
        assertClose(result.values(), expected, 1e-10);
        assertClose(a.matmul(vectors), mass.matmul(vectors).mul(expected.t()), 1e-8);
        assertClose(vectors.t().matmul(mass.matmul(vectors)), eye(expected.rows()), 1e-12);
    }
}
