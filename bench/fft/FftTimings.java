import static dev.quadrille.Workbench.*;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import java.util.function.UnaryOperator;

/** Prints the shortest time in seconds of each transform. compare.py passes the cases and times SciPy. */
final class FftTimings {
    private FftTimings() {}

    /** The arguments: the seconds for each case, then cases such as {@code fft:100:1024:C128}. */
    static void main(String[] arguments) {
        long budgetNanos = (long) (Double.parseDouble(arguments[0]) * 1e9);
        for (int index = 1; index < arguments.length; index++) {
            String[] fields = arguments[index].split(":");
            long rows = Long.parseLong(fields[1]);
            long cols = Long.parseLong(fields[2]);
            DType type = DType.valueOf(fields[3]);
            Matrix values = type.isComplex() ? complex(randn(rows, cols), randn(rows, cols)) : randn(rows, cols);
            Matrix input = values.to(type).eval();
            UnaryOperator<Matrix> transform = switch (fields[0]) {
                case "fft" -> x -> fft(x, 1);
                case "rfft" -> x -> rfft(x, 1);
                case "irfft" -> x -> irfft(x, 1);
                case "fft2" -> x -> fft2(x);
                default -> throw new IllegalArgumentException("unknown transform: " + fields[0]);
            };
            transform.apply(input).eval();
            long shortest = Long.MAX_VALUE;
            // The first case also compiles the host code.
            long deadline = System.nanoTime() + (index == 1 ? 4 : 1) * budgetNanos;
            for (int count = 0; count < 3 || System.nanoTime() < deadline; count++) {
                long start = System.nanoTime();
                transform.apply(input).eval();
                shortest = Math.min(shortest, System.nanoTime() - start);
            }
            IO.println(shortest / 1e9);
        }
    }
}
