import static org.ejml.dense.row.CommonOps_DDRM.add;
import static org.ejml.dense.row.CommonOps_DDRM.addEquals;
import static org.ejml.dense.row.CommonOps_DDRM.apply;
import static org.ejml.dense.row.CommonOps_DDRM.divideCols;
import static org.ejml.dense.row.CommonOps_DDRM.divideRows;
import static org.ejml.dense.row.CommonOps_DDRM.elementMult;
import static org.ejml.dense.row.CommonOps_DDRM.extract;
import static org.ejml.dense.row.CommonOps_DDRM.maxRows;
import static org.ejml.dense.row.CommonOps_DDRM.mult;
import static org.ejml.dense.row.CommonOps_DDRM.multTransA;
import static org.ejml.dense.row.CommonOps_DDRM.multTransB;
import static org.ejml.dense.row.CommonOps_DDRM.subtract;
import static org.ejml.dense.row.CommonOps_DDRM.sumCols;
import static org.ejml.dense.row.CommonOps_DDRM.sumRows;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.CommonOps_MT_DDRM;
import org.ejml.dense.row.SpecializedOps_DDRM;
import org.ejml.ops.DOperatorUnary;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** The workloads in EJML's procedural interface, all in double precision. ND4J reads and writes the files. */
final class EjmlWorkloads extends Harness<DMatrixRMaj> {
    private static final Map<String, BiFunction<DMatrixRMaj, List<DMatrixRMaj>, DMatrixRMaj>> STEPS = Map.ofEntries(
            Map.entry("copy", (a, inputs) -> apply(a, x -> -x, null)),
            Map.entry("add", (a, inputs) -> add(a, in.get(1), null)),
            Map.entry("chain", (a, inputs) -> chain(a, in.get(1), in.get(2))),
            Map.entry("haversine", (a, inputs) -> haversine(a, in.get(1), in.get(2), in.get(3))),
            Map.entry(
                    "sqdist",
                    (a, inputs) -> new DMatrixRMaj(
                            new double[] {Math.pow(SpecializedOps_DDRM.diffNormF_fast(a, in.get(1)), 2)})),
            Map.entry("softmax", (a, inputs) -> softmax(a)),
            Map.entry("standardize", (a, inputs) -> standardize(a)),
            Map.entry("nearest", (points, inputs) -> nearest(points, in.get(1))),
            Map.entry("heat", (a, inputs) -> heat(a)),
            Map.entry("logreg", (weights, inputs) -> logreg(weights, in.get(1), in.get(2))),
            Map.entry("small", (a, inputs) -> inPlace(add(0.5, a, in.get(1), null), x -> Math.tanh(x) * 0.9 + 0.01)),
            Map.entry("matmul", (a, inputs) -> CommonOps_MT_DDRM.mult(a, in.get(1), null)),
            Map.entry("solve", (a, inputs) -> solve(a, in.get(1))));

    private EjmlWorkloads() {
        super(STEPS);
    }

    static void main(String[] arguments) throws Exception {
        new EjmlWorkloads().serveRequests();
    }

    @Override
    DMatrixRMaj readMatrix(String device, String file) {
        INDArray array = Nd4j.createFromNpyFile(new File(file));
        return DMatrixRMaj.wrap(
                (int) array.size(0), (int) array.size(1), array.data().asDouble());
    }

    @Override
    void writeMatrix(DMatrixRMaj result, String file) throws IOException {
        Nd4j.writeAsNumpy(Nd4j.createFromArray(result.data), new File(file));
    }

    private static DMatrixRMaj applyInPlace(DMatrixRMaj a, DOperatorUnary function) {
        return apply(a, function, a);
    }

    private static DMatrixRMaj evaluateChain(DMatrixRMaj a, DMatrixRMaj b, DMatrixRMaj c) {
        DMatrixRMaj result = applyInPlace(subtract(a, c, null), x -> -Math.sqrt(Math.abs(x)));
        addEquals(result, 2, a);
        addEquals(result, 3, elementMult(b, c, null));
        return result;
    }

    private static DMatrixRMaj computeHaversine(
            DMatrixRMaj fromLatitude, DMatrixRMaj fromLongitude, DMatrixRMaj toLatitude, DMatrixRMaj toLongitude) {
        DMatrixRMaj latitudeTerm =
                applyInPlace(subtract(toLatitude, fromLatitude, null), x -> Math.pow(Math.sin(x / 2), 2));
        DMatrixRMaj longitudeTerm =
                applyInPlace(subtract(toLongitude, fromLongitude, null), x -> Math.pow(Math.sin(x / 2), 2));
        elementMult(longitudeTerm, apply(fromLatitude, Math::cos, null));
        elementMult(longitudeTerm, apply(toLatitude, Math::cos, null));
        addEquals(latitudeTerm, longitudeTerm);
        return applyInPlace(latitudeTerm, x -> 12742 * Math.asin(Math.sqrt(x)));
    }

    // EJML has no broadcast subtraction and no argmin, so those are loops over its array.
    private static DMatrixRMaj softmax(DMatrixRMaj a) {
        double[] rowMaxima = maxRows(a, null).data;
        DMatrixRMaj exponentials = a.createLike();
        for (int row = 0; row < a.numRows; row++) {
            for (int col = 0; col < a.numCols; col++) {
                exponentials.unsafe_set(row, col, Math.exp(a.unsafe_get(row, col) - rowMaxima[row]));
            }
        }
        divideRows(sumRows(exponentials, null).data, exponentials);
        return exponentials;
    }

    private static DMatrixRMaj standardize(DMatrixRMaj a) {
        double[] means = applyInPlace(sumCols(a, null), sum -> sum / a.numRows).data;
        DMatrixRMaj centered = a.createLike();
        for (int row = 0; row < a.numRows; row++) {
            for (int col = 0; col < a.numCols; col++) {
                centered.unsafe_set(row, col, a.unsafe_get(row, col) - means[col]);
            }
        }
        DMatrixRMaj squares = sumCols(elementMult(centered, centered, null), null);
        divideCols(centered, applyInPlace(squares, sum -> Math.sqrt(sum / a.numRows)).data);
        return centered;
    }

    private static DMatrixRMaj findNearestCenters(DMatrixRMaj points, DMatrixRMaj centers) {
        double[] squaredNorms = sumRows(elementMult(centers, centers, null), null).data;
        DMatrixRMaj products = multTransB(points, centers, null);
        DMatrixRMaj labels = new DMatrixRMaj(points.numRows, 1);
        for (int row = 0; row < points.numRows; row++) {
            double minScore = Double.POSITIVE_INFINITY;
            for (int col = 0; col < squaredNorms.length; col++) {
                double score = squaredNorms[col] - 2 * products.unsafe_get(row, col);
                if (score < minScore) {
                    minScore = score;
                    labels.data[row] = col;
                }
            }
        }
        return labels;
    }

    private static DMatrixRMaj stepHeatEquation(DMatrixRMaj a) {
        DMatrixRMaj stencilSum = apply(a, x -> -4 * x, null);
        DMatrixRMaj rolled = a.createLike();
        int rows = a.numRows;
        int cols = a.numCols;
        for (int[] shift : new int[][] {{1, 0}, {rows - 1, 0}, {0, 1}, {0, cols - 1}}) {
            extract(a, 0, rows - shift[0], 0, cols - shift[1], rolled, shift[0], shift[1]);
            extract(a, (rows - shift[0]) % rows, rows, (cols - shift[1]) % cols, cols, rolled, 0, 0);
            addEquals(stencilSum, rolled);
        }
        return add(a, 0.1, stencilSum, rolled);
    }

    private static DMatrixRMaj stepLogisticRegression(DMatrixRMaj weights, DMatrixRMaj samples, DMatrixRMaj labels) {
        DMatrixRMaj errors = applyInPlace(mult(samples, weights, null), x -> 1 / (1 + Math.exp(-x)));
        addEquals(errors, -1, labels);
        return add(weights, -0.1 / samples.numRows, multTransA(samples, errors, null), null);
    }

    private static DMatrixRMaj solve(DMatrixRMaj a, DMatrixRMaj b) {
        DMatrixRMaj solution = b.createLike();
        CommonOps_DDRM.solve(a, b, solution);
        return solution;
    }
}
