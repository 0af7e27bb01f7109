package dev.quadrille.io;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.format.FileExtension;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.market.SparseMarketFile;
import dev.quadrille.io.matlab.MatReader;
import dev.quadrille.io.matlab.MatWriter;
import dev.quadrille.io.numpy.SparseNpzFile;
import dev.quadrille.sparse.SparseMatrix;
import dev.quadrille.sparse.csr.CsrFactory;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Loads and saves sparse matrices in the format that a file's extension selects. */
public final class SparseFiles {
    private static final String SAVE = "save";

    private SparseFiles() {}

    /** A file in a format that holds only dense matrices is loaded, and then converted. */
    public static SparseMatrix load(Path path, @Nullable String name) {
        InputFile file = new InputFile("loadSparse", path);
        return file.read(() -> {
            FileFormat format = MatrixFiles.checkRequest(file, name, null);
            if (format == FileFormat.MATRIX_MARKET) {
                return SparseMarketFile.read(file);
            }
            if (format == FileFormat.NPZ && name == null) {
                return SparseNpzFile.read(file);
            }
            return format == FileFormat.MATLAB
                    ? MatReader.open(file, name, members -> members.loadSparse(name))
                    : new SparseMatrix(CsrFactory.fromDense(MatrixFiles.load(file, name, null)));
        });
    }

    public static void save(SparseMatrix matrix, Path path) {
        switch (FileFormat.ofOutput(SAVE, path)) {
            case MATRIX_MARKET -> MatrixFiles.writeText(SAVE, path, out -> SparseMarketFile.write(matrix, out));
            case MATLAB ->
                AtomicFile.write(
                        SAVE,
                        path,
                        out -> MatWriter.writeSparse(
                                SAVE, MatWriter.toVariableName(FileExtension.getStem(path)), matrix, out));
            case NPZ -> AtomicFile.write(SAVE, path, out -> SparseNpzFile.write(matrix, out));
            default ->
                throw new QuadrilleException(
                        ErrorCode.BAD_FORMAT,
                        SAVE,
                        path
                                + ": a sparse matrix is saved as .mtx, .npz or .mat; for other formats, convert it with toDense()");
        }
    }
}
