package dev.quadrille.io.market;

import dev.quadrille.graph.DType;
import dev.quadrille.io.format.ElementIo;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.NumberText;
import dev.quadrille.io.format.TripletBuffer;
import dev.quadrille.sparse.SparseMatrix;
import dev.quadrille.sparse.csr.CsrFactory;
import dev.quadrille.sparse.csr.CsrPattern;
import dev.quadrille.sparse.csr.HostCsr;
import java.io.IOException;
import java.io.OutputStream;

/** Reads and writes a Matrix Market file as a sparse matrix. */
public final class SparseMarketFile {
    private static final int BUFFER_CHARS = 1 << 16;

    private SparseMarketFile() {}

    public static SparseMatrix read(InputFile file) throws IOException {
        return MarketReader.open(file, reader -> {
            MarketBanner banner = reader.getBanner();
            if (banner.type().isComplex()) {
                throw TripletBuffer.createComplexError(file);
            }
            if (!banner.isSparse()) {
                return new SparseMatrix(CsrFactory.fromDense(reader.read()));
            }
            HostCsr listed = reader.readTriplets();
            boolean isGeneral = banner.symmetry() == MarketBanner.Symmetry.GENERAL;
            return new SparseMatrix(CsrFactory.fromHost(
                    isGeneral ? listed : mirror(file, listed, banner.symmetry() == MarketBanner.Symmetry.SKEW),
                    DType.F64));
        });
    }

    /** Writes every entry of {@code matrix}, as a general coordinate matrix. */
    public static void write(SparseMatrix matrix, OutputStream out) throws IOException {
        HostCsr host = matrix.csr().toHost();
        CsrPattern pattern = host.pattern();
        StringBuilder text = new StringBuilder("%%MatrixMarket matrix coordinate real general\n" + pattern.rows() + " "
                + pattern.cols() + " " + pattern.entryCount() + "\n");
        for (int row = 0; row < pattern.rows(); row++) {
            for (int entry = pattern.rowPointers()[row]; entry < pattern.rowPointers()[row + 1]; entry++) {
                text.append(row + 1)
                        .append(' ')
                        .append(pattern.columnIndices()[entry] + 1)
                        .append(' ');
                NumberText.append(text, DType.F64, DType.F64.bitsOf(host.values()[entry]));
                if (text.append('\n').length() >= BUFFER_CHARS) {
                    ElementIo.writeText(text.toString(), out);
                    text.setLength(0);
                }
            }
        }
        ElementIo.writeText(text.toString(), out);
    }

    /** Adds the transpose of each off-diagonal entry of {@code listed}, negated if {@code isSkew}. */
    private static HostCsr mirror(InputFile file, HostCsr listed, boolean isSkew) {
        CsrPattern pattern = listed.pattern();
        TripletBuffer triplets = new TripletBuffer(file, pattern.rows(), pattern.cols());
        for (int row = 0; row < pattern.rows(); row++) {
            for (int entry = pattern.rowPointers()[row]; entry < pattern.rowPointers()[row + 1]; entry++) {
                int column = pattern.columnIndices()[entry];
                double value = listed.values()[entry];
                int mirrored = pattern.findEntry(column, row);
                if (value != 0 && mirrored >= 0 && listed.values()[mirrored] != 0 && (row != column || isSkew)) {
                    throw file.createFormatError(
                            "row " + (row + 1) + ", column " + (column + 1) + ": "
                                    + (row == column
                                            ? "a skew-symmetric matrix has only zeros on its diagonal"
                                            : "the mirrored entry is also listed; list one triangle, or declare the matrix general"));
                }
                triplets.add(row, column, value);
                if (row != column) {
                    triplets.add(column, row, isSkew ? -value : value);
                }
            }
        }
        return triplets.build();
    }
}
