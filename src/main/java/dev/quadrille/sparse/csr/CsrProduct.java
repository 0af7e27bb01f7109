package dev.quadrille.sparse.csr;

import dev.quadrille.compiler.ir.SparseMatmul;
import dev.quadrille.device.SparseMultiplier;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.ReadMonitor;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.runtime.HostSparseProduct;
import dev.quadrille.session.Session;
import java.util.ArrayList;
import java.util.List;

/** The product of two sparse matrices, which generated functions compute on all cores of the host. */
public final class CsrProduct {
    private CsrProduct() {}

    /** Returns {@code left} times {@code right}, on the device of {@code left}. */
    public static CsrMatrix multiply(CsrMatrix left, CsrMatrix right) {
        DeviceHandle host = Session.current().device("cpu");
        DType type = left.values().dtype().promote(right.values().dtype());
        int[] pointers = SparseArrays.allocateInts(left.pattern().rows() + 1);
        // The column indices and then the values, of each attempt to fit them in memory.
        List<HostBuffer> buffers = new ArrayList<>();
        try {
            HostSparseProduct.multiply(toNodes(left, type, host), toNodes(right, type, host), pointers, count -> {
                int entryCount = SparseArrays.checkSize("matmul", "entries", count);
                HostBuffer columns = SparseArrays.allocateIndices(entryCount, SparseMatmul.INDEX_PADDING);
                buffers.add(columns);
                buffers.add(Session.current().hostAccess().allocate(type, entryCount, 1));
                return new SparseMultiplier.EntryArrays(
                        columns.segment(), buffers.getLast().segment());
            });
            Node values = buffers.removeLast()
                    .toNode(
                            left.values().device(),
                            new Operation.LibraryCall("a product of two sparse matrices"),
                            List.of(left.values(), right.values()));
            Node columns = SparseArrays.retainGlobally(buffers.getLast().toNode(host));
            return new CsrMatrix(new CsrPattern(right.pattern().cols(), pointers, columns), values);
        } finally {
            buffers.forEach(HostBuffer::close);
        }
    }

    private static HostSparseProduct.CsrNodes toNodes(CsrMatrix matrix, DType type, DeviceHandle host) {
        ReadMonitor.recordRead(matrix.values());
        return matrix.pattern()
                .getDeviceCopy(host)
                .toNodes(Elementwise.cast(Elementwise.transfer(matrix.values(), host), type));
    }
}
