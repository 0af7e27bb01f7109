package dev.quadrille.linalg;

import dev.quadrille.graph.Lists;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.runtime.HostAccess;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Lets a host solver run on each page of a batch without creating nodes for it. The solver's {@link LapackWorkspace} reads
 * the current page of each operand, and writes its results into stacked ones.
 */
final class PageCursor implements AutoCloseable {
    private final HostAccess access = Session.current().hostAccess();
    private final BatchedRoutine routine;
    private final List<Node> operands;
    private final List<HostBuffer> inputs;
    private final List<HostBuffer> results = new ArrayList<>();
    private final Matrix placeholder;
    private long page;
    private int resultIndex;

    /** Copies {@code operands}, whose pages are stacked vertically, to the host. */
    PageCursor(BatchedRoutine routine, List<Node> operands) {
        this.routine = routine;
        this.operands = operands;
        this.inputs = Lists.map(operands, access::copyToHost);
        this.placeholder = Matrix.of(operands.getFirst());
    }

    /** Selects the page at {@code index}. The pages are visited in order. */
    void moveTo(long index) {
        page = index;
        resultIndex = 0;
    }

    /** The row-major elements of the current page of the operand at {@code operandIndex}. */
    MemorySegment getElements(int operandIndex) {
        HostBuffer input = inputs.get(operandIndex);
        long pageBytes = routine.pageRows() * input.cols() * input.dtype().bytes();
        return input.segment().asSlice(input.rows() == routine.pageRows() ? 0 : page * pageBytes, pageBytes);
    }

    /**
     * Stores the transpose of {@code matrix} as the current page of the solver's next result. On the last page it returns
     * that stacked result, and before that a matrix with no meaning.
     *
     * @param isConstant whether the result is constant for gradients
     */
    Matrix storeResult(LapackMatrix matrix, boolean isConstant) {
        if (page == 0) {
            results.add(access.allocate(matrix.type(), routine.pageCount() * matrix.cols(), matrix.rows()));
        }
        HostBuffer result = results.get(resultIndex++);
        long pageBytes = (long) matrix.size() * matrix.type().bytes();
        MemorySegment.copy(matrix.segment(), 0, result.segment(), page * pageBytes, pageBytes);
        if (page < routine.pageCount() - 1) {
            return placeholder;
        }
        return Matrix.of(
                isConstant
                        ? result.toNode(operands.getFirst().device())
                        : result.toNode(operands.getFirst().device(), new Operation.LibraryCall(routine), operands));
    }

    @Override
    public void close() {
        inputs.forEach(HostBuffer::close);
    }
}
