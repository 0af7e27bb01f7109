import static dev.quadrille.Workbench.*;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.sparse.Preconditioner;
import dev.quadrille.sparse.SparseMatrix;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Quadrille's side of compare.py. The arguments are a device, the seconds for each case, the directory of the inputs,
 * then OPERATION:MATRIX for each case. It prints the first and the median time in seconds, and the result's norm.
 */
final class SparseTimings {
    private static final int EIGENVALUE_COUNT = 6;
    private static final int PAGERANK_STEPS = 20;
    private static final int BLOCK_COLUMNS = 16;

    private SparseTimings() {}

    static void main(String[] arguments) {
        use(arguments[0]);
        for (String name : List.of(arguments).subList(3, arguments.length)) {
            String[] parts = name.split(":");
            SparseMatrix matrix =
                    loadSparse(Path.of(arguments[2], parts[1] + ".npz")).eval();
            measure(createAction(parts[0], matrix), Double.parseDouble(arguments[1]));
        }
    }

    private static Supplier<Matrix> createAction(String operation, SparseMatrix a) {
        long cols = operation.equals("matmul") ? BLOCK_COLUMNS : 1;
        Matrix b = arange(a.rows() * cols).mod(7).add(1).reshape(a.rows(), cols).eval();
        var options = iterativeOptions().preconditioner(Preconditioner.NONE);
        return switch (operation) {
            case "matvec", "matmul" -> () -> a.matmul(b);
            case "square" -> () -> a.matmul(a).values();
            case "pagerank" -> () -> computePageRank(a);
            case "cg" -> () -> cg(a, b, options).x();
            case "gmres" -> () -> gmres(a, b, options).x();
            case "solve" -> () -> solve(a, b);
            case "eigsh" -> () -> eigsh(a, EIGENVALUE_COUNT).values();
            case "shift" -> () -> eigsh(a, EIGENVALUE_COUNT, 0).values();
            default -> throw new IllegalArgumentException("unknown operation: " + operation);
        };
    }

    /** {@code links} has a row for each target and a column for each source. */
    private static Matrix computePageRank(SparseMatrix links) {
        Matrix degrees = links.sum(0).t().maximum(1).eval();
        Matrix ranks = full(links.rows(), 1, 1.0 / links.rows());
        for (int step = 0; step < PAGERANK_STEPS; step++) {
            ranks = links.matmul(ranks.div(degrees)).mul(0.85).add(0.15 / links.rows());
        }
        return ranks;
    }

    private static void measure(Supplier<Matrix> action, double seconds) {
        List<Double> times = new ArrayList<>();
        double total = 0;
        Matrix result;
        do {
            long start = System.nanoTime();
            result = action.get().eval();
            times.add((System.nanoTime() - start) / 1e9);
            total += times.size() > 1 ? times.getLast() : 0;
        } while (total < seconds);
        double median = times.stream().skip(1).sorted().toList().get((times.size() - 1) / 2);
        IO.println(times.getFirst() + " " + median + " " + result.norm().item());
    }
}
