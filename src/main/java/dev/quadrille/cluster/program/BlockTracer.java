package dev.quadrille.cluster.program;

import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.state.ApiCalls;
import dev.quadrille.runtime.HostAccess;
import dev.quadrille.session.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Traces a function of a block, and rejects one whose result depends on where the blocks are cut.
 *
 * <p>The function is called with two row counts. The differences between the traces show how each size depends on the
 * row count, and reveal a number that Java code has computed from it.
 */
public final class BlockTracer {
    private static final String ROW_WISE_ADVICE =
            "compute it from the whole matrix first, as in x.mean(0), and use that result in the function";
    private static final String SUM_ADVICE = "return a sum over the rows, and apply the rest to the result of sumOver";

    private final String operation;
    private final BlockSchema schema;
    private final String rowCountText;
    private final Function<Matrix, List<Matrix>> function;

    /**
     * @param operation the user's call, for messages
     * @param rowCountText what messages show instead of the symbolic row count
     */
    public BlockTracer(
            String operation, BlockSchema schema, String rowCountText, Function<Matrix, List<Matrix>> function) {
        this.operation = operation;
        this.schema = schema;
        this.rowCountText = rowCountText;
        this.function = function;
    }

    /** Traces a function whose results have one row for each row of the block. */
    public BlockFunction traceRowWise() {
        BlockTrace trace = record(BlockTrace.FIRST_ROWS, _ -> {});
        RowDependence analysis = new RowDependence(trace);
        for (Node result : trace.results()) {
            RowDependence.Dependence dependence = analysis.getDependence(result);
            if (dependence.kind() != RowDependence.Kind.ROW_WISE && dependence.kind() != RowDependence.Kind.INVARIANT) {
                throw createCutError(trace, dependence.origin(), ROW_WISE_ADVICE);
            }
            if (result.rows() != BlockTrace.FIRST_ROWS) {
                throw createShapeError(result, "it must have one row for each row of the block");
            }
        }
        return generalize(trace);
    }

    /** Traces a function whose results are sums over the rows of the block. */
    public BlockFunction traceSum() {
        BlockTrace trace = record(BlockTrace.FIRST_ROWS, _ -> {});
        RowDependence analysis = new RowDependence(trace);
        for (Node result : trace.results()) {
            if (trace.hasRowAxis(result)) {
                throw createShapeError(result, "sum it over the rows, as with sum(0), or use map");
            }
            if (analysis.getDependence(result).kind() == RowDependence.Kind.INVARIANT && !analysis.isAdditive(result)) {
                throw createError(
                        "the result does not depend on the block's elements, so its sum would depend on the number of blocks;"
                                + " rows() of the distributed matrix is the number of rows");
            }
            if (!analysis.isAdditive(result)) {
                throw createCutError(trace, analysis.findNonAdditiveNode(result), SUM_ADVICE);
            }
        }
        return generalize(trace);
    }

    private BlockTrace record(long rowCount, Consumer<Node> observer) {
        BlockTrace trace;
        try {
            trace = BlockTrace.record(operation, schema, rowCount, function, observer);
        } catch (QuadrilleException failure) {
            String detail = replaceRowCount(failure.detail());
            throw detail.equals(failure.detail())
                    ? failure
                    : new QuadrilleException(failure.code(), failure.operation(), detail);
        }
        for (Node node : trace.body()) {
            if (node.operation() instanceof Operation.LoopResult result) {
                throw createError(result.loop().operation()
                        + " cannot run in a function of a block; use a Java loop, which is unrolled");
            }
            if (node.operation() instanceof Operation.SparseMatmul) {
                throw createError(
                        "a function of a block cannot multiply by a sparse matrix; convert it with toDense()");
            }
            if (node.operation() instanceof Operation.Apply(Op op) && op == Op.RANDOM_BITS) {
                throw createError("random numbers in a function of a block would depend on where the blocks are cut;"
                        + " create the random matrix outside the function");
            }
        }
        return trace;
    }

    private BlockFunction generalize(BlockTrace first) {
        BlockTrace second = record(BlockTrace.SECOND_ROWS, _ -> {});
        if (first.body().size() != second.body().size()
                || first.captures().size() != second.captures().size()
                || !IntStream.range(0, first.captures().size())
                        .allMatch(index -> haveEqualElements(
                                first.captures().get(index), second.captures().get(index)))) {
            throw createRowCountError(null);
        }
        Map<Node, Integer> firstIndices = first.indexValues();
        Map<Node, Integer> secondIndices = second.indexValues();
        List<BlockProgram.Statement> statements = new ArrayList<>();
        long peakRowBytes = schema.getRowBytes();
        for (int index = 0; index < first.body().size(); index++) {
            Node node = first.body().get(index);
            Node other = second.body().get(index);
            List<Integer> operands =
                    node.operands().stream().map(firstIndices::get).toList();
            ValueTemplate template = operands.equals(
                            other.operands().stream().map(secondIndices::get).toList())
                    ? fitOperation(node.operation(), other.operation())
                    : null;
            if (template == null || node.dtype() != other.dtype()) {
                throw createRowCountError(first.body().stream()
                        .filter(user -> user.operands().contains(node))
                        .findFirst()
                        .map(user -> findCallName(first, user))
                        .orElse(null));
            }
            statements.add(new BlockProgram.Statement(
                    template,
                    node.dtype(),
                    ValueTemplate.Affine.fit(node.rows(), other.rows()),
                    ValueTemplate.Affine.fit(node.cols(), other.cols()),
                    operands));
            peakRowBytes = Math.max(peakRowBytes, first.hasRowAxis(node) ? node.bytes() / BlockTrace.FIRST_ROWS : 0);
        }
        List<Node> results = first.results();
        return new BlockFunction(
                new BlockProgram(
                        statements, results.stream().map(firstIndices::get).toList(), peakRowBytes),
                first.captures().stream()
                        .map(capture ->
                                Elementwise.transfer(capture, first.block().device()))
                        .toList(),
                IntStream.range(0, results.size())
                        .mapToObj(index -> new BlockFunction.ResultShape(
                                results.get(index).dtype(),
                                results.get(index).rows(),
                                results.get(index).cols(),
                                first.resultNames().get(index)))
                        .toList());
    }

    /** Returns null unless the operations differ only in sizes that are affine in the row count. */
    private @Nullable ValueTemplate fitOperation(Operation first, Operation second) {
        return switch (first) {
            // Executors compute everything on cpu.
            case Operation.Transfer _ -> ValueTemplate.fit(new Operation.Reshape(), new Operation.Reshape());
            case Operation.Guard guard -> {
                Operation renamed =
                        new Operation.Guard(guard.code(), guard.operation(), replaceRowCount(guard.detail()));
                yield ValueTemplate.fit(renamed, renamed);
            }
            case Operation.View _, Operation.InsertSlices _ -> {
                ValueTemplate template = first.getClass().isInstance(second) ? ValueTemplate.fit(first, second) : null;
                yield template != null && second.equals(template.instantiate(BlockTrace.SECOND_ROWS)) ? template : null;
            }
            default -> first.equals(second) ? ValueTemplate.fit(first, first) : null;
        };
    }

    private static boolean haveEqualElements(Node first, Node second) {
        HostAccess access = Session.current().hostAccess();
        return first.equals(second)
                || (first.rows() == second.rows()
                        && first.cols() == second.cols()
                        && access.read(first, elements -> access.read(second, elements::mismatch)) < 0);
    }

    /** Traces again to find the user's call that created {@code node}, since inspecting the stack for each node is slow. */
    private String findCallName(BlockTrace trace, Node node) {
        Map<Node, String> names = new HashMap<>();
        List<Node> body = record(BlockTrace.FIRST_ROWS, created -> names.put(created, ApiCalls.findCurrentOperation()))
                .body();
        int index = trace.body().indexOf(node);
        // A node such as a row index does not depend on the block; its first symbolic user belongs to the same call.
        Set<Node> users = new HashSet<>();
        for (Node candidate : index < 0 || index >= body.size() ? List.<Node>of() : body.subList(index, body.size())) {
            if (users.isEmpty() || !Collections.disjoint(users, candidate.operands())) {
                users.add(candidate);
                String name = names.get(candidate);
                if (name != null) {
                    return name;
                }
            }
        }
        return "the function";
    }

    private String replaceRowCount(String text) {
        return text.replace(Long.toString(BlockTrace.FIRST_ROWS), rowCountText);
    }

    private QuadrilleException createCutError(BlockTrace trace, Node origin, String advice) {
        return createError("the result of " + findCallName(trace, origin)
                + " would depend on where the blocks of rows are cut; " + advice);
    }

    private QuadrilleException createRowCountError(@Nullable String callName) {
        return createError((callName == null ? "the function" : callName)
                + " uses a number that depends on the block's row count, as mean() and block.rows() do, or that changes between calls;"
                + " use sum(), and rows() of the distributed matrix");
    }

    private QuadrilleException createShapeError(Node result, String advice) {
        return new QuadrilleException(
                ErrorCode.SHAPE_MISMATCH,
                operation,
                replaceRowCount("the function returned " + result.formatShape() + " for a block of "
                        + BlockTrace.FIRST_ROWS + " x " + schema.cols() + "; " + advice));
    }

    private QuadrilleException createError(String detail) {
        return new QuadrilleException(ErrorCode.UNSUPPORTED, operation, detail);
    }
}
