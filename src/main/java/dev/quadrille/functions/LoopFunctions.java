package dev.quadrille.functions;

import dev.quadrille.matrix.LoopStep;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.state.CompiledLoops;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Compiled loops. Their functions run once for each call, on symbolic matrices, and the traced operations are then
 * compiled and repeated. The state keeps its shapes and types. A function cannot read a value that depends on the state
 * or the index; {@code iterate} is the loop for that.
 */
public class LoopFunctions extends MathFunctions {
    LoopFunctions() {}

    /**
     * Applies {@code step} to {@code state} {@code count} times in a compiled loop, and returns the final state. Gradients
     * pass through it, and random calls in {@code step} give new numbers in each iteration.
     *
     * {@snippet :
     * var data = matrix("1 2; 3 4; 5 6");
     * forLoop(3, zeros(1, 2), (i, total) -> total.add(data.row(i)))
     * }
     *
     * @param step maps the index, a 1 x 1 {@code I64} matrix, and the state to a state of the same shape and type. It runs
     *     once, to be traced, so it cannot read values that depend on its arguments.
     */
    public static Matrix forLoop(long count, Matrix state, LoopStep<Matrix> step) {
        return forLoop(count, List.of(state), adaptToList(step)).getFirst();
    }

    /** Applies {@code step} {@code count} times to a {@code state} of several matrices, which it updates together. */
    public static List<Matrix> forLoop(long count, List<Matrix> state, LoopStep<List<Matrix>> step) {
        return CompiledLoops.runForLoop(count, state, step);
    }

    /**
     * Applies {@code step} to {@code state} in a compiled loop while {@code condition} is true, and returns the final state.
     *
     * {@snippet :
     * whileLoop(scalar(1), x -> x.square().sub(2).abs().gt(1e-12), x -> x.add(scalar(2).div(x)).div(2))
     * }
     *
     * @param condition maps the state to a 1 x 1 matrix, which is tested before each iteration; nonzero is true
     * @param step maps the state to a state of the same shape and type. Both functions run once, to be traced.
     */
    public static Matrix whileLoop(Matrix state, UnaryOperator<Matrix> condition, UnaryOperator<Matrix> step) {
        return whileLoop(
                        List.of(state),
                        current -> condition.apply(current.getFirst()),
                        current -> List.of(step.apply(current.getFirst())))
                .getFirst();
    }

    /** Applies {@code step} to a {@code state} of several matrices while the 1 x 1 {@code condition} is true. */
    public static List<Matrix> whileLoop(
            List<Matrix> state, Function<List<Matrix>, Matrix> condition, UnaryOperator<List<Matrix>> step) {
        return CompiledLoops.runWhileLoop(state, condition, step);
    }

    /**
     * Applies {@code step} to {@code state} {@code count} times in a compiled loop, and returns every state: row k is the
     * flattened state after iteration k. {@code step} is as for {@code forLoop}.
     *
     * {@snippet :
     * var signal = column(1, 2, 4, 8);
     * scan(4, scalar(0), (i, average) -> average.mul(0.9).add(signal.row(i).mul(0.1)))
     * }
     */
    public static Matrix scan(long count, Matrix state, LoopStep<Matrix> step) {
        return scan(count, List.of(state), adaptToList(step)).getFirst();
    }

    /** Applies {@code step} {@code count} times to a {@code state} of several matrices, and returns the history of each. */
    public static List<Matrix> scan(long count, List<Matrix> state, LoopStep<List<Matrix>> step) {
        return CompiledLoops.runScan(count, state, step);
    }

    private static LoopStep<List<Matrix>> adaptToList(LoopStep<Matrix> step) {
        return (index, state) -> List.of(step.computeNext(index, state.getFirst()));
    }
}
