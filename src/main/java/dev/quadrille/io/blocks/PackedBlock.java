package dev.quadrille.io.blocks;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.format.ElementIo;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;

/** Row-major elements on the Java heap. It is not a record, because Kryo cannot deserialize one. */
public final class PackedBlock implements RowBlock, Serializable {
    private static final long serialVersionUID = 1L;
    private static final long MAX_BYTES = Integer.MAX_VALUE - 8;

    private final DType dtype;
    private final long rows;
    private final long cols;
    private final byte[] bytes;

    /** Allocates a block of zeros. */
    public PackedBlock(DType dtype, long rows, long cols) {
        if (rows * cols * dtype.bytes() > MAX_BYTES) {
            throw new QuadrilleException(
                    ErrorCode.SECTION_TOO_LARGE,
                    "spark",
                    "cannot send a " + rows + " x " + cols + " " + dtype
                            + " matrix to another process; the limit is 2 GiB");
        }
        this.dtype = dtype;
        this.rows = rows;
        this.cols = cols;
        this.bytes = new byte[(int) (rows * cols * dtype.bytes())];
    }

    /** Evaluates {@code matrix} and copies its elements. */
    public static PackedBlock pack(Matrix matrix) {
        PackedBlock block = new PackedBlock(matrix.dtype(), matrix.rows(), matrix.cols());
        ElementIo.read(matrix, block.getElements()::copyFrom);
        return block;
    }

    public MemorySegment getElements() {
        return MemorySegment.ofArray(bytes);
    }

    @Override
    public long rows() {
        return rows;
    }

    @Override
    public Matrix read(long firstRow, long rowCount) {
        try (HostBuffer buffer = Session.current().hostAccess().allocate(dtype, rowCount, cols)) {
            long rowBytes = cols * dtype.bytes();
            MemorySegment.copy(getElements(), firstRow * rowBytes, buffer.segment(), 0, rowCount * rowBytes);
            return Matrix.of(buffer.toNode(Session.current().device("cpu")));
        }
    }
}
