package dev.quadrille.linalg;

import static dev.quadrille.matrix.MatrixInternals.getPlanes;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static dev.quadrille.matrix.complex.ComplexParts.mapParts;

import dev.quadrille.device.cpu.blas.ArrayRoutines;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.complex.Interleaving;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.matrix.state.MatrixEvaluation;
import dev.quadrille.matrix.tensor.Shapes;
import dev.quadrille.matrix.tensor.TensorAxisOps;
import dev.quadrille.matrix.tensor.TensorLayoutOps;
import dev.quadrille.session.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Applies a function of two-dimensional matrices to each page of operands whose leading axes broadcast. */
final class Batches {
    /** A larger page takes far longer to solve than to record as nodes, and may suit a device's own solver. */
    private static final long MAX_HOST_PAGE_SIZE = 1 << 14;

    /** The arrays for a page of this many elements stay in the L2 cache, and LAPACK would not use threads for it. */
    private static final long MAX_KERNEL_PAGE_SIZE = 1 << 15;

    /** With more pages near singularity than one in this many, solving all of them again is faster than selecting them. */
    private static final long MIN_PAGES_PER_SUSPECT = 8;

    /** This many condition numbers are summed in native code, and read one by one only if their sum is large. */
    private static final long SCAN_LENGTH = 256;

    private final String operation;
    private final List<Matrix> operands;
    private final long[] shape;

    Batches(String operation, Matrix... operands) {
        this.operation = operation;
        this.operands = List.of(operands);
        long[] batchShape = {};
        for (Matrix operand : operands) {
            batchShape = Shapes.broadcast(operation, batchShape, Shapes.getBatchShape(operand));
        }
        this.shape = batchShape;
    }

    /** The broadcast sizes of the leading axes; none if every operand has two dimensions. */
    long[] getShape() {
        return shape;
    }

    long countPages() {
        return Shapes.countElements(shape);
    }

    /** Stacks the results of {@code function}, which receives one page of each operand. */
    Matrix map(Function<List<Matrix>, Matrix> function) {
        return mapAll(pages -> List.of(function.apply(pages))).getFirst();
    }

    /** As {@link #map}, for a {@code function} with several results. */
    List<Matrix> mapAll(Function<List<Matrix>, List<Matrix>> function) {
        if (shape.length == 0) {
            return function.apply(operands);
        }
        if (countPages() == 0) {
            // The result for identity matrices gives the shapes and types of the empty results.
            List<Matrix> samples = function.apply(operands.stream()
                    .map(operand -> MatrixFactory.eye(operand.rows(), operand.cols(), operand.dtype()))
                    .toList());
            return samples.stream()
                    .map(sample -> restoreShape(sample.head(0), sample))
                    .toList();
        }
        // Pages of a row-major plane are views that differ only in their offset, so they share one plan.
        List<Matrix> sources = operands.stream()
                .map(operand -> operand.ndim() == 2 ? operand : operand.reshape(operand.shape()))
                .toList();
        MatrixEvaluation.eval(sources);
        List<List<Matrix>> results = new ArrayList<>();
        for (long index = 0; index < countPages(); index++) {
            results.add(applyToPage(sources, index, function));
        }
        return IntStream.range(0, results.getFirst().size())
                .mapToObj(part -> restoreShape(
                        ComplexParts.mapAllParts(
                                results.stream().map(result -> result.get(part)).toList(),
                                pieces -> TensorLayoutOps.concatenate(operation, pieces, 0)),
                        results.getFirst().get(part)))
                .toList();
    }

    /**
     * Stacks the results of {@code kernel}. Returns null unless the pages are small and regular, and there is a batch or
     * a complex first operand. It is the fastest way.
     */
    @Nullable
    List<Matrix> tryRunKernel(PageKernel kernel) {
        boolean isComplex = Lists.anyMatch(operands, ComplexParts::isComplex);
        if ((shape.length == 0 && !ComplexParts.isComplex(operands.getFirst()))
                || !hasSmallPages(MAX_KERNEL_PAGE_SIZE)) {
            return null;
        }
        List<Matrix> results = new PageKernelRunner(
                        kernel,
                        new BatchedRoutine(
                                kernel.routine(),
                                countPages(),
                                operands.getFirst().rows(),
                                isComplex),
                        stackOperands(isComplex))
                .tryRun();
        return results == null || shape.length == 0 ? results : unstackResults(results);
    }

    /**
     * Stacks the results of {@code solver}, which takes real pages, or of {@code complexSolver}. For small real pages it
     * creates no nodes, and so is far faster than {@link #mapAll}.
     */
    List<Matrix> solveAll(
            LinalgRoutine routine,
            Function<LinalgProblem, List<Matrix>> solver,
            Function<List<Matrix>, List<Matrix>> complexSolver) {
        if (Lists.anyMatch(operands, ComplexParts::isComplex)) {
            return mapAll(complexSolver);
        }
        List<Matrix> results = trySolveOnHost(routine, solver);
        return results != null
                ? results
                : mapAll(pages -> solver.apply(LinalgProblem.of(routine, pages.toArray(Matrix[]::new))));
    }

    private boolean hasSmallPages(long maxPageSize) {
        long pageRows = operands.getFirst().rows();
        return countPages() > 0
                && Lists.allMatch(
                        operands,
                        operand -> operand.size() > 0
                                && operand.rows() == pageRows
                                && pageRows * operand.cols() <= maxPageSize
                                && !Lists.anyMatch(
                                        getPlanes(operand),
                                        plane -> peekNode(plane).isSymbolic()));
    }

    /** The operands in the result's type, each with either one page or all, stacked vertically. */
    private List<Node> stackOperands(boolean isComplex) {
        Matrix[] stacked = new Matrix[operands.size()];
        for (int index = 0; index < stacked.length; index++) {
            Matrix operand = operands.get(index);
            long pageCount = operand.size() / (operand.rows() * operand.cols());
            Matrix whole = pageCount == 1 || pageCount == countPages()
                    ? operand
                    : mapParts(
                            operand,
                            part -> TensorLayoutOps.broadcastTo(
                                    operation, part, Shapes.append(shape, part.rows(), part.cols())));
            stacked[index] = isComplex
                    ? Interleaving.interleaveColumns(
                            operands.size() == 1 ? whole : whole.to(ComplexParts.promote(operands)))
                    : Matrix.of(TensorAxisOps.readRows(whole));
        }
        return LinalgProblem.convertOperands(stacked);
    }

    private List<Matrix> unstackResults(List<Matrix> results) {
        return Lists.map(
                results, result -> result.reshape(Shapes.append(shape, result.rows() / countPages(), result.cols())));
    }

    /** Stacks the results of the host {@code solver}. Returns null unless there is a batch of small real pages. */
    private @Nullable List<Matrix> trySolveOnHost(LinalgRoutine routine, Function<LinalgProblem, List<Matrix>> solver) {
        if (shape.length == 0
                || Lists.anyMatch(operands, ComplexParts::isComplex)
                || !hasSmallPages(MAX_HOST_PAGE_SIZE)) {
            return null;
        }
        long pageCount = countPages();
        long pageRows = operands.getFirst().rows();
        List<Node> stacked = stackOperands(false);
        try (PageCursor cursor = new PageCursor(new BatchedRoutine(routine, pageCount, pageRows, false), stacked)) {
            LinalgProblem problem = new LinalgProblem(
                    routine,
                    Lists.map(stacked, node -> Leaves.constant(node.device(), node.dtype(), pageRows, node.cols(), 0)),
                    cursor);
            List<Matrix> results = List.of();
            for (long index = 0; index < pageCount; index++) {
                cursor.moveTo(index);
                try {
                    results = solver.apply(problem);
                } catch (QuadrilleException failure) {
                    throw addBatchIndex(failure, index);
                }
            }
            return unstackResults(results);
        }
    }

    /** As {@link #trySolveOnHost} for a {@code solver} with one result, or else as {@link #map} of {@code function}. */
    Matrix solve(
            LinalgRoutine routine, Function<LinalgProblem, Matrix> solver, Function<List<Matrix>, Matrix> function) {
        List<Matrix> results = trySolveOnHost(routine, problem -> List.of(solver.apply(problem)));
        return results == null ? map(function) : results.getFirst();
    }

    /** As {@link #tryRunKernel} for a {@code kernel} with one result, or else as the other {@code solve}. */
    Matrix solve(PageKernel kernel, Function<LinalgProblem, Matrix> solver, Function<List<Matrix>, Matrix> function) {
        List<Matrix> results = tryRunKernel(kernel);
        return results == null ? solve(kernel.routine(), solver, function) : results.getFirst();
    }

    /**
     * As {@link #solve(PageKernel, Function, Function)}, for a {@code kernel} whose second result is an estimate of the
     * condition number. {@code function} then decides whether each page that is near singularity is an error.
     */
    Matrix solveCheckingCondition(
            PageKernel kernel, Function<LinalgProblem, Matrix> solver, Function<List<Matrix>, Matrix> function) {
        List<Matrix> results = tryRunKernel(kernel);
        if (results != null) {
            long[] suspects =
                    findSuspectPages(peekNode(getPlanes(results.getLast()).getFirst()));
            if (suspects.length <= countPages() / MIN_PAGES_PER_SUSPECT) {
                for (long index : suspects) {
                    applyToPage(index, function);
                }
                return results.getFirst();
            }
        }
        return solve(kernel.routine(), solver, function);
    }

    private static long[] findSuspectPages(Node conditions) {
        DType type = conditions.dtype();
        return Session.current().hostAccess().read(conditions, elements -> {
            LongStream.Builder suspects = LongStream.builder();
            for (long start = 0; start < conditions.size(); start += SCAN_LENGTH) {
                long end = Math.min(conditions.size(), start + SCAN_LENGTH);
                double sum = ArrayRoutines.sumMagnitudes(type, elements.address() + start * type.bytes(), end - start);
                for (long index = start; index < end && !Conditioning.isFarFromSingular(type, sum); index++) {
                    if (!Conditioning.isFarFromSingular(type, type.toDouble(type.read(elements, index)))) {
                        suspects.add(index);
                    }
                }
            }
            return suspects.build().toArray();
        });
    }

    /** Applies {@code function} to the pages at the row-major {@code index}, which an error then names. */
    <T> T applyToPage(long index, Function<List<Matrix>, T> function) {
        return applyToPage(operands, index, function);
    }

    private <T> T applyToPage(List<Matrix> sources, long index, Function<List<Matrix>, T> function) {
        Interrupts.throwIfInterrupted(operation);
        long[] coordinates = Shapes.unravelIndex(index, shape);
        try {
            return function.apply(sources.stream()
                    .map(operand -> mapParts(operand, part -> TensorLayoutOps.selectPage(part, coordinates)))
                    .toList());
        } catch (QuadrilleException failure) {
            throw addBatchIndex(failure, index);
        }
    }

    private QuadrilleException addBatchIndex(QuadrilleException failure, long index) {
        return new QuadrilleException(
                failure.code(),
                failure.operation(),
                "at batch index " + Arrays.toString(Shapes.unravelIndex(index, shape)) + ", " + failure.detail(),
                failure);
    }

    private Matrix restoreShape(Matrix stacked, Matrix page) {
        return stacked.reshape(Shapes.append(shape, page.rows(), page.cols()));
    }
}
