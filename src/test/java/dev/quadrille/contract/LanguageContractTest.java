package dev.quadrille.contract;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.BoundaryMap;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.Subscript;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Session;
import dev.quadrille.session.Stats;
import dev.quadrille.testing.Devices;
import dev.quadrille.testing.Shard;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Compares every call of the {@link OperationCatalog} with the reference evaluator, on every device. */
class LanguageContractTest {
    /** The tolerance for results with several roundings, whose order may differ. */
    private static final double ULPS = 64;

    /** Sizes near the vector widths, work-group sizes and block sizes. */
    private static final int[][] SHAPES = {
        {1, 1}, {3, 15}, {16, 16}, {17, 33}, {1023, 1}, {1, 1024}, {2, 1025}, {1025, 3}, {70, 65}
    };

    private static final int[][] EMPTY_SHAPES = {{0, 3}, {3, 0}, {0, 0}};

    /** {@code -Dquadrille.contractRounds=24} gives a GPU the same coverage as the CPU. */
    private static final Optional<Integer> GPU_ROUNDS =
            Optional.ofNullable(Integer.getInteger("quadrille.contractRounds"));

    private static final DType[] TYPES = DType.listRealTypes().toArray(DType[]::new);
    private static final OperandLayout[] LAYOUTS = OperandLayout.values();

    /** Every call runs twice with each type, and several times with each shape and layout. */
    @Test
    void everyCallMatchesReferenceOnCpu() {
        Devices.runOn("cpu", () -> assertCallsMatchReference(2 * TYPES.length, _ -> true));
    }

    /** Each call runs once, and consecutive calls differ in type, shape and layout. */
    @Test
    void everyCallMatchesReferenceOnCuda() {
        Devices.runOn("cuda", () -> assertCallsMatchReference(GPU_ROUNDS.orElse(1), _ -> true));
    }

    /**
     * An OpenCL compilation takes up to a second, so by default a call runs only if it has an operation that no earlier
     * call had. {@link ElementwiseContractTest} covers the element-wise ones.
     */
    @Test
    void everyOperationMatchesReferenceOnOpenCl() {
        Set<Object> coveredOperations = new HashSet<>();
        Devices.runOn(
                "opencl",
                () -> assertCallsMatchReference(
                        GPU_ROUNDS.orElse(1),
                        result -> GPU_ROUNDS.isPresent()
                                || result.size() == 0
                                || coveredOperations.addAll(listOperations(captureNode(result), new HashSet<>()))));
    }

    /** Describes each operation of an unevaluated graph that is not element-wise, without its sizes. */
    private static List<Object> listOperations(Node node, Set<Node> visited) {
        List<Object> operations = new ArrayList<>();
        if (node.isUnevaluated() && visited.add(node)) {
            operations.addAll(
                    switch (node.operation()) {
                        case Operation.Reduce reduce -> List.of(reduce.reduction(), reduce.axes());
                        case Operation.Scan scan -> List.of(scan.axis());
                        case Operation.Sort sort -> List.of(sort.returnsIndices() ? "argsort" : "sort");
                        case Operation.View view ->
                            List.of(describeSubscript(view.row()), describeSubscript(view.column()));
                        default -> List.of(node.operation().getClass());
                    });
            node.operands().forEach(operand -> operations.addAll(listOperations(operand, visited)));
        }
        return operations;
    }

    private static Object describeSubscript(Subscript subscript) {
        BoundaryMap boundary = subscript.indexMap().boundary();
        return boundary == null ? subscript.indexMap().stride() < 0 : boundary.edge();
    }

    @Test
    void onlyDataDependentShapesAreEager() {
        // On other devices, creating a small operand counts as a transfer.
        Devices.runOn("cpu", LanguageContractTest::assertEagerCalls);
    }

    private static void assertEagerCalls() {
        Matrix x = ContractInputs.createExact(DType.F64, 6, 7).toMatrix();
        List<String> eager = new ArrayList<>();
        for (OperationCatalog.Call call : OperationCatalog.getCalls()) {
            Stats before = Session.current().stats();
            call.call().apply(x);
            Stats after = Session.current().stats();
            if (after.launches() + after.transfers() > before.launches() + before.transfers()) {
                eager.add(call.numpy());
            }
        }
        // LAPACK calls are eager too, but appear in these counts only on a device that needs a transfer.
        eager.remove("norm(x, 2)");
        assertThat(eager)
                .containsExactlyInAnyOrder(
                        "x[(x[:, :1] > 0).any(axis=1)]",
                        "x[:, (x[:1] > 0).any(axis=0)]",
                        "x[~np.isnan(x).any(axis=1)]",
                        "np.unique(x)[:, None]",
                        "np.argwhere(x)",
                        "np.bincount(labels(x))[:, None]");
    }

    private static void assertCallsMatchReference(int rounds, Predicate<Matrix> isSelected) {
        List<OperationCatalog.Call> calls = OperationCatalog.getCalls().stream()
                .filter(call -> Shard.includes(call.numpy()))
                .toList();
        List<String> mismatches = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            for (int index = 0; index < calls.size(); index++) {
                int caseIndex = index + round;
                int[] shape = SHAPES[(caseIndex * 5 + index / TYPES.length) % SHAPES.length];
                OperandLayout layout =
                        LAYOUTS[(caseIndex + index / LAYOUTS.length + round / TYPES.length) % LAYOUTS.length];
                DType type = TYPES[caseIndex % TYPES.length];
                mismatches.addAll(findMismatches(calls.get(index), type, shape, layout, isSelected));
                if (round < EMPTY_SHAPES.length) {
                    mismatches.addAll(findMismatches(
                            calls.get(index), type, EMPTY_SHAPES[caseIndex % EMPTY_SHAPES.length], layout, isSelected));
                }
            }
        }
        assertThat(mismatches).isEmpty();
    }

    private static List<String> findMismatches(
            OperationCatalog.Call call, DType type, int[] shape, OperandLayout layout, Predicate<Matrix> isSelected) {
        String name = call.numpy() + " of " + layout + " " + Arrays.toString(shape) + " " + type;
        boolean needsNaNs = call.numpy().contains("nan")
                || call.numpy().contains("sort")
                || call.numpy().contains("np.arg");
        ReferenceMatrix elements = needsNaNs
                ? ContractInputs.createWithNaNs(type, shape[0], shape[1])
                : ContractInputs.createExact(type, shape[0], shape[1]);
        ComparisonBatch batch = new ComparisonBatch();
        try {
            Matrix result = call.call().apply(layout.createView(elements));
            if (isSelected.test(result)) {
                batch.add(name, result, type == DType.F16 ? 2 : ULPS, 1);
            }
        } catch (QuadrilleException error) {
            // NumPyTest checks which calls reject an empty matrix.
            boolean isArgumentError = error.code() == ErrorCode.BAD_ARGUMENT || error.code() == ErrorCode.BAD_INDEX;
            return isArgumentError && elements.bits().length == 0
                    ? List.of()
                    : List.of(name + ": " + error.getMessage());
        }
        return batch.findMismatches();
    }
}
