import static dev.quadrille.Workbench.rand;
import static dev.quadrille.Workbench.use;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import java.util.function.Supplier;

/** Prints the first-call latency, in ms, of several single-kernel expressions on a device. */
final class FirstCalls {
    private FirstCalls() {}

    static void main(String[] arguments) {
        use(arguments[0]);
        Matrix a = rand(1024, 1024, DType.F32).eval();
        Matrix b = rand(1024, 1024, DType.F32).eval();
        // Starts the compiler and loads the classes that emit a reduction, so that neither is timed.
        a.sub(b).sum(1).eval();
        timeFirstCall("a * 2 + b / 3 - 1", () -> a.mul(2).add(b.div(3)).sub(1));
        timeFirstCall(
                "exp(-a * b) + log(b + 1)",
                () -> a.neg().mul(b).exp().add(b.add(1).log()));
        timeFirstCall("sin(a) * cos(b) - tanh(a)", () -> a.sin().mul(b.cos()).sub(a.tanh()));
        timeFirstCall("a.t() + b", () -> a.t().add(b));
        timeFirstCall("(a * b).max(1)", () -> a.mul(b).max(1));
        timeFirstCall("(a + b).argmax(1)", () -> a.add(b).argmax(1));
        timeFirstCall("exp(a) / exp(a).sum(1)", () -> a.exp().div(a.exp().sum(1)));
    }

    private static void timeFirstCall(String name, Supplier<Matrix> expression) {
        long start = System.nanoTime();
        expression.get().eval();
        IO.println(name + "\t" + (System.nanoTime() - start) / 1e6);
    }
}
