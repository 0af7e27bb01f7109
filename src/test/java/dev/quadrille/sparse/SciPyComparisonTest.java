package dev.quadrille.sparse;

import static dev.quadrille.Workbench.eigsh;
import static dev.quadrille.Workbench.loadSparse;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.ones;
import static dev.quadrille.Workbench.save;
import static dev.quadrille.Workbench.solve;
import static dev.quadrille.Workbench.svds;
import static dev.quadrille.sparse.SparseFixtures.assertSame;
import static dev.quadrille.sparse.SparseFixtures.createDense;
import static dev.quadrille.sparse.SparseFixtures.createGrid;
import static dev.quadrille.sparse.SparseFixtures.createIrregular;
import static dev.quadrille.testing.MatrixAssertions.assertFails;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.NumPyComparison;
import dev.quadrille.testing.Prerequisites;
import dev.quadrille.testing.TestCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SciPyComparisonTest {
    private static final String IMPORTS = "import scipy.io, scipy.sparse as sp, scipy.sparse.linalg as sl";

    @TempDir
    Path directory;

    @Test
    void operationsOnSavedMatricesMatchSciPy() {
        NumPyComparison comparison = new NumPyComparison();
        comparison.execute(IMPORTS);
        SparseMatrix a = createIrregular(1, 60, 40).sparse().div(3);
        SparseMatrix b = createIrregular(2, 60, 40).sparse();
        SparseMatrix grid = createGrid(7, 0);
        save(a, directory.resolve("a.npz"));
        save(b, directory.resolve("b.mtx"));
        save(grid.to(DType.F32), directory.resolve("grid.npz"));
        comparison.execute(
                "a, b, grid = sp.load_npz('a.npz'), sp.csr_array(scipy.io.mmread('b.mtx')), sp.load_npz('grid.npz')");
        comparison.execute("assert isinstance(a, sp.csr_array) and grid.dtype == np.float32 and a.nnz == " + a.nnz());
        comparison.execute("grid = grid.astype(float)");
        Matrix x = comparison.define("x", createDense(3, 40, 3));
        comparison.expect(a.matmul(x), "a @ x");
        comparison.expect(a.add(b).t().matmul(a.mul(b)).toDense(), "((a + b).T @ (a * b)).toarray()");
        comparison.expect(solve(grid, ones(49, 1)), "sl.spsolve(grid, np.ones(49))");
        comparison.expect(eigsh(grid, 3, 0).values(), "scipy.linalg.eigvalsh(grid.toarray())[:3]");
        comparison.expect(svds(a, 3).values(), "sl.svds(a, 3)[1]");
        comparison.verify(directory);
    }

    @Test
    void everySciPyFormatLoads() {
        TestCommand.of(directory, Prerequisites.requirePython("numpy", "scipy"), "-")
                .runSuccessfully("""
                import numpy as np, scipy.sparse as sp
                a = sp.coo_array(np.array([[1, 0, 0, -2, 0, 0], [0, 0, 3, 0, 0, 0], [0, 4, 0, 0, 0, 5], [0, 0, 0, 6, 0, 0]], np.int16))
                for kind in 'csr', 'csc', 'coo', 'dia':
                    sp.save_npz(kind, a.asformat(kind))
                sp.save_npz('bsr', a.tobsr((2, 3)))
                np.savez('descending', format='csr', shape=(2, 2), data=[1.0], indices=[0], indptr=[0, 2, 1])
                np.savez('outside', format='csr', shape=(2, 2), data=[1.0], indices=[2], indptr=[0, 1, 1])
                """);
        for (String kind : List.of("csr", "csc", "coo", "dia", "bsr")) {
            assertSame(
                    loadSparse(directory.resolve(kind + ".npz")),
                    matrix("1 0 0 -2 0 0; 0 0 3 0 0 0; 0 4 0 0 0 5; 0 0 0 6 0 0"));
        }
        assertFails(ErrorCode.BAD_FORMAT, () -> loadSparse(directory.resolve("descending.npz")), "indptr");
        assertFails(ErrorCode.BAD_FORMAT, () -> loadSparse(directory.resolve("outside.npz")), "column 2 is outside");
    }

    @Test
    void publicMatricesMatchSciPy() throws IOException {
        Path source = Prerequisites.findSharedData("mtx/west0067.mtx").getParent();
        NumPyComparison comparison = new NumPyComparison();
        comparison.execute(IMPORTS);
        List<Path> files;
        try (Stream<Path> listing = Files.list(source)) {
            files = listing.sorted().toList();
        }
        for (Path file : files) {
            String name = file.getFileName().toString().replace(".mtx", "");
            if (name.equals("young1c")) {
                assertFails(ErrorCode.UNSUPPORTED, () -> loadSparse(file), "complex");
                continue;
            }
            SparseMatrix a = loadSparse(file);
            Matrix x = comparison.define(name, createDense(1, (int) a.cols(), 1));
            comparison.execute("a = sp.csr_array(scipy.io.mmread(r'" + file + "'))");
            comparison.expect(a.matmul(x), "a @ " + name);
            if (Set.of("bcsstk04", "hilbert_10", "lap2D_5pt_n100", "sherman3", "west0067")
                    .contains(name)) {
                // The residual is compared, since ill-conditioned solutions differ between any two solvers.
                comparison.expect(a.matmul(solve(a, a.matmul(x))), "a @ " + name);
            }
        }
        comparison.verify(directory);
    }
}
