import static dev.quadrille.Workbench.eval;
import static dev.quadrille.Workbench.rand;
import static dev.quadrille.Workbench.scope;
import static dev.quadrille.Workbench.use;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Times Quadrille's matmuls for compare.py. The arguments are a device, the seconds for each matmul, then M,N,K,batch
 * for each.
 */
final class Products {
    private Products() {}

    static void main(String[] arguments) {
        use(arguments[0]);
        int seconds = Integer.parseInt(arguments[1]);
        for (String shape : Arrays.copyOfRange(arguments, 2, arguments.length)) {
            int[] sizes =
                    Stream.of(shape.split(",")).mapToInt(Integer::parseInt).toArray();
            scope(() -> IO.println(measureMicroseconds(sizes[0], sizes[1], sizes[2], sizes[3], seconds)));
        }
    }

    private static double measureMicroseconds(int rows, int cols, int innerSize, int batch, int seconds) {
        List<Matrix> lefts = Stream.generate(() -> createRandom(rows, innerSize))
                .limit(batch)
                .toList();
        Matrix right = createRandom(innerSize, cols);
        List<Double> times = new ArrayList<>();
        long end = System.nanoTime() + seconds * 1_000_000_000L;
        while (System.nanoTime() < end) {
            long start = System.nanoTime();
            scope(() -> {
                eval(lefts.stream().map(left -> left.matmul(right)).toList());
            });
            times.add((System.nanoTime() - start) / 1e3 / batch);
        }
        times.sort(null);
        return times.get(times.size() / 2);
    }

    private static Matrix createRandom(int rows, int cols) {
        return rand(rows, cols, DType.F32).eval();
    }
}
