package dev.quadrille.io.market;

import static dev.quadrille.matrix.MatrixInternals.findComposite;

import dev.quadrille.graph.DType;
import dev.quadrille.io.format.ElementIo;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.Interleaving;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;

/** Writes a matrix as a general Matrix Market array, which lists the elements in column-major order. */
public final class MarketWriter {
    private MarketWriter() {}

    public static void write(Matrix matrix, OutputStream out) throws IOException {
        if (matrix.ndim() > 2) {
            throw Objects.requireNonNull(findComposite(matrix)).createUnsupportedError();
        }
        DType type = matrix.dtype();
        String field = type.isComplex()
                ? "complex"
                : type.isFloating() ? "real" : type == DType.U64 ? "unsigned-integer" : "integer";
        ElementIo.writeText(
                "%%MatrixMarket matrix array " + field + " general\n" + matrix.rows() + " " + matrix.cols() + "\n",
                out);
        ElementIo.writeRows(Interleaving.interleave(matrix.t()), type.isComplex() ? " " : "\n", "\n", out);
    }
}
