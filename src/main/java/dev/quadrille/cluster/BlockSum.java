package dev.quadrille.cluster;

import dev.quadrille.autodiff.DifferentiableFunction;
import dev.quadrille.autodiff.Gradients;
import dev.quadrille.cluster.program.BlockFunction;
import dev.quadrille.cluster.stats.PartialSums;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.ReadMonitor;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.session.Session;
import dev.quadrille.toolbox.HostValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sum of a function over the blocks of a matrix. Its gradient is another such sum. */
final class BlockSum {
    private final String operation;
    private final BlockPlan plan;

    /** A function of a block of the plan's source. */
    private final BlockFunction function;

    BlockSum(String operation, BlockPlan plan, Function<Matrix, List<Matrix>> terms) {
        this.operation = operation;
        this.plan = plan;
        this.function = plan.createTracer(operation, terms).traceSum();
    }

    /** If a solver is about to differentiate a scalar sum, the same job also computes its gradient. */
    List<Matrix> compute() {
        List<Node> captures = function.captures();
        boolean isScalar = function.outputs().size() == 1
                && function.outputs().getFirst().rows() == 1
                && function.outputs().getFirst().cols() == 1;
        List<Integer> variables = IntStream.range(
                        0, isScalar && function.outputs().getFirst().dtype().isFloating() ? captures.size() : 0)
                .filter(index ->
                        captures.get(index).dtype().isFloating() && ReadMonitor.isMonitored(captures.get(index)))
                .boxed()
                .toList();
        if (!variables.isEmpty()) {
            try {
                List<Matrix> results = differentiate(0, null, variables).runJob();
                Map<Integer, Matrix> gradients = new HashMap<>();
                variables.forEach(index -> gradients.put(index, results.get(1 + gradients.size())));
                return List.of(recordGradient(results.getFirst(), 0, 1, gradients));
            } catch (QuadrilleException failure) {
                // Without a gradient rule, the solver uses differences.
                if (failure.code() != ErrorCode.UNSUPPORTED) {
                    throw failure;
                }
            }
        }
        List<Matrix> sums = runJob();
        return IntStream.range(0, sums.size())
                .mapToObj(output -> recordGradient(sums.get(output), output, 1, Map.of()))
                .toList();
    }

    /** Gives {@code value}, which equals the sum divided by {@code divisor}, the gradient of that quotient. */
    Matrix recordQuotient(Matrix value, double divisor) {
        return recordGradient(value, 0, divisor, Map.of());
    }

    private List<Matrix> runJob() {
        List<BlockFunction.ResultShape> outputs = function.outputs();
        long summaryBytes = outputs.stream()
                .mapToLong(output -> 2 * Double.BYTES * output.rows() * output.cols())
                .sum();
        Optional<PartialSums> sums = plan.source().reduce(operation, function, summaryBytes, PartialSums::new);
        List<Matrix> results = new ArrayList<>();
        for (BlockFunction.ResultShape output : outputs) {
            Matrix sum = sums.map(total -> total.toMatrix(results.size(), output.rows(), output.cols()))
                    .orElseGet(() -> MatrixFactory.full(output.rows(), output.cols(), 0.0, output.dtype()));
            results.add(Matrix.of(MatrixInternals.captureNode(sum), output.names()));
        }
        return results;
    }

    /** The sum of result {@code output} weighted by {@code cotangent}, followed by its gradient for each of the captures in {@code variables}. */
    private BlockSum differentiate(int output, @Nullable Matrix cotangent, List<Integer> variables) {
        return new BlockSum(operation, BlockPlan.of(plan.source(), plan.sourceCaptures()), block -> {
            // One capture may be computed from another, and the driver's tape accounts for that.
            List<Node> captures = new ArrayList<>(function.captures());
            variables.forEach(index -> captures.set(index, Views.snapshot(captures.get(index))));
            Matrix term = function.apply(block, captures).get(output);
            Matrix loss = cotangent == null
                    ? term
                    : term.mul(cotangent.withColumnNames().withRowNames()).sum();
            List<Matrix> results = new ArrayList<>(List.of(loss));
            results.addAll(Gradients.computeGradients(
                    loss,
                    variables.stream()
                            .map(index -> Matrix.of(captures.get(index)))
                            .toList()));
            return results;
        });
    }

    private Matrix recordGradient(Matrix value, int output, double divisor, Map<Integer, Matrix> knownGradients) {
        List<Node> operands = Stream.concat(function.captures().stream(), plan.sourceCaptures().stream())
                .toList();
        Node node =
                MatrixInternals.captureNode(value.on(Session.current().device().name()));
        Operation origin = operands.isEmpty()
                ? new Operation.Data()
                : new Operation.LibraryCall(new SumGradient(this, output, divisor, knownGradients));
        return Matrix.of(
                Session.current().hostAccess().copy(node, origin, operands), MatrixInternals.getAxisNames(value));
    }

    /** @param knownGradients the gradients of a scalar sum that were computed with it, by the index of the capture */
    private record SumGradient(BlockSum sum, int output, double divisor, Map<Integer, Matrix> knownGradients)
            implements DifferentiableFunction {
        @Override
        public String label() {
            return sum.operation;
        }

        @Override
        public Matrix computeVjp(int index, List<Matrix> operands, Matrix result, Matrix gradient) {
            Matrix operand = operands.get(index);
            if (index >= sum.function.captures().size()) {
                throw new QuadrilleException(
                        ErrorCode.UNSUPPORTED,
                        "grad",
                        "there is no gradient rule for a matrix that a map uses before cache, filterRows or hstack; use it after them");
            }
            Matrix known = knownGradients.get(index);
            Matrix total = known != null
                    ? HostValues.recordOrigin(known, "the gradient of " + sum.operation, operands)
                            .mul(gradient)
                    : sum.differentiate(output, gradient.div(divisor), List.of(index))
                            .compute()
                            .getLast();
            return total.withColumnNames().withRowNames().to(operand.dtype()).on(operand.device());
        }
    }
}
