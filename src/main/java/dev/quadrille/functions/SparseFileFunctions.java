package dev.quadrille.functions;

import dev.quadrille.io.MatrixFiles;
import dev.quadrille.io.SparseFiles;
import dev.quadrille.plot.Plot;
import dev.quadrille.plot.PlotFactory;
import dev.quadrille.sparse.SparseMatrix;
import java.nio.file.Path;

/** The free functions that load, save and plot sparse matrices. */
public class SparseFileFunctions extends FileFunctions {
    SparseFileFunctions() {}

    /**
     * Loads the sparse matrix at {@code path}: a Matrix Market or MATLAB file, or a {@code .npz} from SciPy's
     * {@code save_npz}.
     *
     * {@snippet :
     * save(sparseEye(3), "identity.mtx");
     * loadSparse("identity.mtx")
     * }
     */
    public static SparseMatrix loadSparse(String path) {
        return loadSparse(MatrixFiles.parsePath("loadSparse", path));
    }

    /** As {@link #loadSparse(String)}. */
    public static SparseMatrix loadSparse(Path path) {
        return SparseFiles.load(path, null);
    }

    /** Loads the variable called {@code name} from the MATLAB file at {@code path}, as a sparse matrix. */
    public static SparseMatrix loadSparse(String path, String name) {
        return loadSparse(MatrixFiles.parsePath("loadSparse", path), name);
    }

    /** As {@link #loadSparse(String, String)}. */
    public static SparseMatrix loadSparse(Path path, String name) {
        return SparseFiles.load(path, name);
    }

    /** Saves the sparse {@code matrix} at {@code path}, which ends in {@code .mtx}, {@code .mtx.gz}, {@code .npz} or {@code .mat}. */
    public static void save(SparseMatrix matrix, String path) {
        save(matrix, MatrixFiles.parsePath("save", path));
    }

    /** As {@link #save(SparseMatrix, String)}. */
    public static void save(SparseMatrix matrix, Path path) {
        SparseFiles.save(matrix, path);
    }

    /** Plots the positions of the nonzero entries of the sparse matrix {@code values}. */
    public static Plot spy(SparseMatrix values) {
        return PlotFactory.spy(values);
    }
}
