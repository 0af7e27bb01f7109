package dev.quadrille.linalg;

import dev.quadrille.device.cpu.blas.Lapack;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.ReadMonitor;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.runtime.HostAccess;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * The host memory of one solver call. It copies operands in, allocates temporaries and turns them into result matrices.
 */
final class LapackWorkspace {
    /** Arrays up to this size are slices of one scratch block, which avoids the session's lock and pool. */
    private static final long MAX_SCRATCH_ARRAY_BYTES = 32 << 10;

    private final LinalgProblem problem;
    private final HostAccess access = Session.current().hostAccess();
    private final List<HostBuffer> allocations = new ArrayList<>();
    private final ScratchBlock scratch = ScratchBlock.acquire();

    private LapackWorkspace(LinalgProblem problem) {
        this.problem = problem;
    }

    /**
     * Runs {@code action}. After a failure the memory is left to the garbage collector, because an interrupted LAPACK
     * call may still be using it.
     */
    static <T> T run(LinalgProblem problem, Function<LapackWorkspace, T> action) {
        LapackWorkspace workspace = new LapackWorkspace(problem);
        T result = action.apply(workspace);
        if (result instanceof Double) {
            problem.operands().forEach(ReadMonitor::recordEscape);
        }
        for (HostBuffer owner : workspace.allocations) {
            owner.close();
        }
        workspace.scratch.release();
        return result;
    }

    LinalgProblem problem() {
        return problem;
    }

    LapackMatrix allocate(DType type, int rows, int cols) {
        Lapack.checkSize(problem.name(), rows, cols);
        long bytes = (long) rows * cols * type.bytes();
        MemorySegment slice = bytes <= MAX_SCRATCH_ARRAY_BYTES ? scratch.tryAllocate(bytes) : null;
        return slice == null
                ? allocateInSession(type, rows, cols)
                : new LapackMatrix(this, null, slice, type, rows, cols);
    }

    void release(LapackMatrix matrix) {
        HostBuffer owner = matrix.owner();
        if (owner != null && allocations.remove(owner)) {
            owner.close();
        }
    }

    /** A column-major copy of the problem's matrix. */
    LapackMatrix loadMatrix() {
        return load(problem.matrix(), problem.type());
    }

    /** A column-major copy of {@code operand}, which must be finite. */
    LapackMatrix load(Node operand, DType type) {
        LapackMatrix copy = allocate(type, (int) operand.rows(), (int) operand.cols());
        read(operand, elements -> copy.transposeFrom(operand.dtype(), elements));
        requireFinite(operand, copy, false);
        return copy;
    }

    /** Passes the transpose of the problem's matrix to {@code reader} without a copy. It is read-only, and may not be finite. */
    <T> T readTransposed(Function<LapackMatrix, T> reader) {
        Node matrix = problem.matrix();
        return read(
                matrix,
                elements -> reader.apply(new LapackMatrix(
                        this, null, elements, matrix.dtype(), (int) matrix.cols(), (int) matrix.rows())));
    }

    /** Whether {@code copy} has the bits of the problem's row-major matrix, in the same order. */
    boolean hasMatrixElements(LapackMatrix copy) {
        return read(problem.matrix(), elements -> elements.mismatch(copy.segment()) < 0);
    }

    /** A copy of the transpose of {@code operand}, which must be finite. It needs no reordering, so it is faster. */
    LapackMatrix loadTransposed(Node operand, DType type) {
        LapackMatrix copy = loadUnchecked(operand, type);
        requireFinite(operand, copy, true);
        return copy;
    }

    /** As {@link #loadTransposed}, without the finiteness check. */
    LapackMatrix loadUnchecked(Node operand, DType type) {
        LapackMatrix copy = allocate(type, (int) operand.cols(), (int) operand.rows());
        return read(operand, elements -> copy.copyFrom(operand.dtype(), elements));
    }

    /** Copies {@code matrix} to a result with the problem's type and device. */
    Matrix createResult(LapackMatrix matrix) {
        return createTransposedResult(
                allocate(problem.type(), matrix.cols(), matrix.rows()).transposeFrom(matrix.type(), matrix.segment()));
    }

    /** Returns the transpose of {@code matrix} as a result, reusing its memory. Throws if it is not finite. */
    Matrix createTransposedResult(LapackMatrix matrix) {
        LapackMatrix converted = matrix.type() == problem.type()
                ? matrix
                : allocate(problem.type(), matrix.rows(), matrix.cols()).copyFrom(matrix.type(), matrix.segment());
        if (!converted.isFinite()) {
            String hint = problem.type() == DType.F32 ? "convert with to(F64)" : "rescale the input";
            throw problem.createError(ErrorCode.BAD_ARGUMENT, "the result overflows " + problem.type() + "; " + hint);
        }
        return createUncheckedResult(converted);
    }

    /** As {@link #createTransposedResult}, without the type conversion and the finiteness check. */
    Matrix createUncheckedResult(LapackMatrix matrix) {
        PageCursor cursor = problem.cursor();
        return cursor != null
                ? cursor.storeResult(matrix, false)
                : Matrix.of(transferOwnership(matrix)
                        .toNode(
                                problem.matrix().device(),
                                new Operation.LibraryCall(problem.routine()),
                                problem.operands()));
    }

    /** Returns the transpose of {@code matrix} as a result that is constant for gradients. */
    Matrix createConstantResult(LapackMatrix matrix) {
        PageCursor cursor = problem.cursor();
        return cursor != null
                ? cursor.storeResult(matrix, true)
                : Matrix.of(transferOwnership(matrix).toNode(problem.matrix().device()));
    }

    private <T> T read(Node operand, Function<MemorySegment, T> reader) {
        PageCursor cursor = problem.cursor();
        return cursor == null
                ? access.read(operand, reader)
                : reader.apply(cursor.getElements(operand.equals(problem.matrix()) ? 0 : 1));
    }

    private LapackMatrix allocateInSession(DType type, int rows, int cols) {
        // The session sees these as the row-major elements of the transpose.
        HostBuffer owner = access.allocate(type, cols, rows);
        allocations.add(owner);
        return new LapackMatrix(this, owner, owner.segment(), type, rows, cols);
    }

    /** The elements of {@code matrix} in session memory that this workspace no longer releases. */
    private HostBuffer transferOwnership(LapackMatrix matrix) {
        LapackMatrix owned = matrix.owner() != null
                ? matrix
                : allocateInSession(matrix.type(), matrix.rows(), matrix.cols())
                        .copyFrom(matrix.type(), matrix.segment());
        HostBuffer owner = Objects.requireNonNull(owned.owner());
        allocations.remove(owner);
        return owner;
    }

    /** Rejects a non-finite element of {@code copy}, which holds {@code operand} or, if {@code transposed}, its transpose. */
    void requireFinite(Node operand, LapackMatrix copy, boolean transposed) {
        if (copy.isFinite()) {
            return;
        }
        int index = 0;
        while (Double.isFinite(copy.get(index))) {
            index++;
        }
        int row = transposed ? index / copy.rows() : index % copy.rows();
        int col = transposed ? index % copy.rows() : index / copy.rows();
        throw problem.createError(
                ErrorCode.BAD_ARGUMENT,
                "the " + (operand.equals(problem.matrix()) ? "first" : "second") + " operand (" + operand.formatShape()
                        + ") has the non-finite value " + copy.get(index) + " at row " + row + ", column " + col
                        + "; drop such rows with dropNaN() or filterRows, or replace the elements with setWhere");
    }
}
