package dev.quadrille.linalg;

import dev.quadrille.device.PageSolver;
import dev.quadrille.device.cpu.blas.Lapack;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.linalg.PageWorkspace.Pages;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.Interleaving;
import dev.quadrille.runtime.HostAccess;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs a {@link PageKernel} on every page of a batch, with the pages divided among threads. */
final class PageKernelRunner {
    /** A thread claims pages that cost about this many additions at a time. Less work is not worth waking one. */
    private static final double CHUNK_WORK = 1 << 18;

    /** The cost of a page beyond its arithmetic, in additions. */
    private static final double PAGE_OVERHEAD = 1000;

    private static final long MIN_VECTORIZED_PAGES = 8;

    private final HostAccess access = Session.current().hostAccess();
    private final Thread caller = Thread.currentThread();
    private final PageKernel kernel;
    private final BatchedRoutine batch;
    private final List<Node> nodes;
    private final DType type;
    private final long chunkPages;
    private final List<Pages> operands = new ArrayList<>();
    private final List<Pages> results = new ArrayList<>();
    private final List<HostBuffer> buffers = new ArrayList<>();
    private final AtomicLong nextPage = new AtomicLong();

    /** @param nodes the operands, with their pages stacked vertically and any complex parts interleaved */
    PageKernelRunner(PageKernel kernel, BatchedRoutine batch, List<Node> nodes) {
        this.kernel = kernel;
        this.batch = batch;
        this.nodes = nodes;
        DType partType = nodes.getFirst().dtype();
        this.type = !batch.isComplex() ? partType : partType == DType.F32 ? DType.C64 : DType.C128;
        double width = (double) nodes.getFirst().cols();
        double pageWork = kernel.work() * batch.pageRows() * width * (Math.min(width, 2.0 * batch.pageRows()) + 16);
        this.chunkPages = (long) Math.ceil(CHUNK_WORK / (PAGE_OVERHEAD + pageWork));
    }

    /** Returns the results, with their pages stacked vertically, or null if a page is irregular. */
    @Nullable
    List<Matrix> tryRun() {
        for (PageKernel.Result result : kernel.results()) {
            int partCount = switch (result.kind()) {
                case OPERAND, CONSTANT -> batch.isComplex() ? 2 : 1;
                case REAL, INDEX -> 1;
                case COMPLEX -> 2;
            };
            DType elementType = result.kind() == PageKernel.Kind.INDEX ? DType.I64 : type.partType();
            buffers.add(access.allocate(elementType, batch.pageCount() * result.rows(), partCount * result.cols()));
            results.add(
                    new Pages(buffers.getLast().segment(), (int) result.rows(), (int) result.cols(), partCount, false));
        }
        if (!readOperandsAndRun()) {
            buffers.forEach(HostBuffer::close);
            Interrupts.throwIfInterrupted(batch.label());
            return null;
        }
        List<Matrix> matrices = new ArrayList<>();
        for (int index = 0; index < buffers.size(); index++) {
            PageKernel.Kind kind = kernel.results().get(index).kind();
            boolean isConstant =
                    kind == PageKernel.Kind.INDEX || (kind == PageKernel.Kind.CONSTANT && !batch.isComplex());
            Matrix matrix = Matrix.of(
                    isConstant
                            ? buffers.get(index).toNode(nodes.getFirst().device())
                            : buffers.get(index)
                                    .toNode(nodes.getFirst().device(), new Operation.LibraryCall(batch), nodes));
            matrices.add(results.get(index).partCount() == 2 ? Interleaving.deinterleave(matrix) : matrix);
        }
        return matrices;
    }

    /** Borrows the elements of the next operand while it runs the rest. */
    private boolean readOperandsAndRun() {
        if (operands.size() == nodes.size()) {
            return tryRunVectorized() || runOnThreads();
        }
        Node node = nodes.get(operands.size());
        int partCount = batch.isComplex() ? 2 : 1;
        return access.read(node, (MemorySegment elements) -> {
            operands.add(new Pages(
                    elements,
                    (int) batch.pageRows(),
                    (int) node.cols() / partCount,
                    partCount,
                    node.rows() == batch.pageRows()));
            return readOperandsAndRun();
        });
    }

    /** Uses the generated solver if it has the routine, and the real pages are square, small and fill its vectors. */
    private boolean tryRunVectorized() {
        PageSolver.Routine routine = findVectorizedRoutine(kernel.routine());
        Pages matrix = operands.getFirst();
        int sideCount = operands.size() == 1 ? 0 : operands.getLast().cols();
        if (routine == null
                || batch.isComplex()
                || batch.pageCount() < MIN_VECTORIZED_PAGES
                || matrix.rows() != matrix.cols()
                || Math.max(matrix.rows(), sideCount) > PageSolver.MAX_ORDER) {
            return false;
        }
        double tolerance = SymmetricMatrices.getRelativeTolerance(type);
        List<PageSolver.StridedPages> arrays = new ArrayList<>();
        for (List<Pages> group : List.of(operands, results)) {
            for (Pages pages : group) {
                arrays.add(new PageSolver.StridedPages(pages.elements().address(), pages.pageStride()));
            }
        }
        return access.trySolvePages(
                new PageSolver.Batch(routine, type, batch.pageCount(), matrix.rows(), sideCount, tolerance),
                arrays.toArray(PageSolver.StridedPages[]::new));
    }

    private static PageSolver.@Nullable Routine findVectorizedRoutine(LinalgRoutine routine) {
        return switch (routine) {
            case SOLVE -> PageSolver.Routine.SOLVE;
            case INV -> PageSolver.Routine.INVERSE;
            case DET -> PageSolver.Routine.DETERMINANT;
            case SLOGDET -> PageSolver.Routine.LOG_DETERMINANT;
            case LU -> PageSolver.Routine.LU;
            case CHOLESKY -> PageSolver.Routine.CHOLESKY;
            default -> null;
        };
    }

    private boolean runOnThreads() {
        long threadCount = batch.pageCount() < 2 * chunkPages
                ? 1
                : Math.min(batch.pageCount() / chunkPages, Runtime.getRuntime().availableProcessors());
        List<CompletableFuture<Boolean>> helpers = new ArrayList<>();
        for (int index = 1; index < threadCount; index++) {
            helpers.add(CompletableFuture.supplyAsync(this::runChunks));
        }
        boolean areAllRegular;
        try {
            areAllRegular = runChunks();
        } finally {
            nextPage.set(batch.pageCount());
            // The operands are only borrowed, so no thread may outlast this call.
            CompletableFuture.allOf(helpers.toArray(CompletableFuture<?>[]::new))
                    .join();
        }
        for (CompletableFuture<Boolean> helper : helpers) {
            areAllRegular &= helper.join();
        }
        return areAllRegular;
    }

    private boolean runChunks() {
        try (PageWorkspace workspace = new PageWorkspace(batch.label(), type, operands, results)) {
            BooleanSupplier solver = kernel.factory().apply(workspace);
            for (long first = nextPage.getAndAdd(chunkPages);
                    first < batch.pageCount();
                    first = nextPage.getAndAdd(chunkPages)) {
                long firstPage = first;
                if (caller.isInterrupted()
                        || !Lapack.tryRunPreparedCalls(batch.label(), () -> runChunk(workspace, solver, firstPage))) {
                    nextPage.set(batch.pageCount());
                    return false;
                }
            }
            return true;
        }
    }

    private boolean runChunk(PageWorkspace workspace, BooleanSupplier solver, long firstPage) {
        long end = Math.min(batch.pageCount(), firstPage + chunkPages);
        for (long page = firstPage; page < end; page++) {
            workspace.moveTo(page);
            if (!solver.getAsBoolean()) {
                return false;
            }
        }
        return true;
    }
}
