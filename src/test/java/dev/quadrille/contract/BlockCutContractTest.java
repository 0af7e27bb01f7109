package dev.quadrille.contract;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.Workbench;
import dev.quadrille.cluster.program.BlockFunction;
import dev.quadrille.cluster.program.BlockSchema;
import dev.quadrille.cluster.program.BlockTracer;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Every call of the {@link OperationCatalog} and its gradient is rejected in a block function, or is independent of the cuts. */
class BlockCutContractTest {
    private static final int COLS = 5;
    private static final long[] CUTS = {0, 1, 3, 12};

    private final Matrix data = ContractInputs.createExact(DType.F64, 12, COLS).toMatrix();
    private final List<String> accepted = new ArrayList<>();
    private final List<String> mismatches = new ArrayList<>();

    @Test
    void acceptedFunctionsGiveTheResultOfTheWholeMatrix() {
        for (OperationCatalog.Call call : OperationCatalog.getCalls()) {
            UnaryOperator<Matrix> gradient =
                    x -> Workbench.grad(call.call().apply(x).to(DType.F64).sin().sum(), x);
            compareWithWhole("map " + call.numpy(), call.call(), false);
            compareWithWhole("sumOver " + call.numpy(), call.call(), true);
            compareWithWhole(
                    "transposed " + call.numpy(), x -> call.call().apply(x.t()).t(), false);
            compareWithWhole(
                    "summed " + call.numpy(),
                    x -> call.call().apply(x).to(DType.F64).sin().sum(),
                    true);
            compareWithWhole("gradient " + call.numpy(), gradient, false);
        }
        assertThat(mismatches).isEmpty();
        assertThat(accepted)
                .contains(
                        "map np.sort(x, axis=1)",
                        "gradient np.sort(x, axis=1)",
                        "transposed np.sort(x, axis=0)",
                        "sumOver np.sum(x, axis=0, keepdims=True)")
                .doesNotContain("map np.sort(x, axis=0)", "sumOver np.max(x, axis=0, keepdims=True)")
                .hasSizeGreaterThan(140);
    }

    private void compareWithWhole(String name, UnaryOperator<Matrix> function, boolean isSum) {
        BlockTracer tracer = new BlockTracer(
                "map", new BlockSchema(DType.F64, COLS, List.of()), "n", x -> List.of(function.apply(x)));
        BlockFunction traced;
        try {
            traced = isSum ? tracer.traceSum() : tracer.traceRowWise();
        } catch (QuadrilleException rejected) {
            return;
        }
        accepted.add(name);
        List<Matrix> parts = IntStream.range(1, CUTS.length)
                .mapToObj(index -> traced.apply(data.slice(CUTS[index - 1] + ":" + CUTS[index] + ", :"))
                        .getFirst())
                .toList();
        Matrix joined = isSum ? parts.stream().reduce(Matrix::add).orElseThrow() : Workbench.vstack(parts);
        ReferenceEvaluator reference = new ReferenceEvaluator();
        reference
                .evaluate(captureNode(joined))
                .findMismatch(reference.evaluate(captureNode(function.apply(data.copy()))), 256, 1)
                .ifPresent(mismatch -> mismatches.add(name + ": " + mismatch));
    }
}
