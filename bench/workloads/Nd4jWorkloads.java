import static org.nd4j.linalg.ops.transforms.Transforms.abs;
import static org.nd4j.linalg.ops.transforms.Transforms.asin;
import static org.nd4j.linalg.ops.transforms.Transforms.cos;
import static org.nd4j.linalg.ops.transforms.Transforms.sigmoid;
import static org.nd4j.linalg.ops.transforms.Transforms.sin;
import static org.nd4j.linalg.ops.transforms.Transforms.sqrt;
import static org.nd4j.linalg.ops.transforms.Transforms.tanh;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.NDArrayIndex;
import org.nd4j.linalg.ops.transforms.Transforms;

/** The workloads in ND4J, with its in-place forms wherever an operand is a temporary. */
final class Nd4jWorkloads extends Harness<INDArray> {
    private static final Map<String, BiFunction<INDArray, List<INDArray>, INDArray>> STEPS = Map.ofEntries(
            Map.entry("copy", (a, inputs) -> a.neg()),
            Map.entry("add", (a, inputs) -> a.add(in.get(1))),
            Map.entry("chain", (a, inputs) -> chain(a, in.get(1), in.get(2))),
            Map.entry("haversine", (a, inputs) -> haversine(a, in.get(1), in.get(2), in.get(3))),
            Map.entry("sqdist", (a, inputs) -> Nd4j.createFromArray(a.squaredDistance(in.get(1)))),
            Map.entry("softmax", (a, inputs) -> Transforms.softmax(a, true)),
            Map.entry("standardize", (a, inputs) -> a.subRowVector(a.mean(0)).diviRowVector(a.std(false, 0))),
            Map.entry("nearest", (points, inputs) -> nearest(points, in.get(1))),
            Map.entry("heat", (a, inputs) -> heat(a)),
            Map.entry("logreg", (weights, inputs) -> logreg(weights, in.get(1), in.get(2))),
            Map.entry(
                    "small",
                    (a, inputs) ->
                            tanh(a.mul(0.5).addi(in.get(1)), false).muli(0.9).addi(0.01)),
            Map.entry("matmul", (a, inputs) -> a.mmul(in.get(1))),
            Map.entry("solve", (a, inputs) -> Nd4j.linalg().solve(a, in.get(1))));

    private Nd4jWorkloads() {
        super(STEPS);
    }

    static void main(String[] arguments) throws Exception {
        new Nd4jWorkloads().serveRequests();
    }

    @Override
    INDArray readMatrix(String device, String file) {
        return Nd4j.createFromNpyFile(new File(file));
    }

    @Override
    void writeMatrix(INDArray result, String file) throws IOException {
        Nd4j.writeAsNumpy(result.dup('c'), new File(file));
    }

    private static INDArray evaluateChain(INDArray a, INDArray b, INDArray c) {
        return a.mul(2).addi(b.mul(3).muli(c)).subi(sqrt(abs(a.sub(c), false), false));
    }

    private static INDArray computeHaversine(
            INDArray fromLatitude, INDArray fromLongitude, INDArray toLatitude, INDArray toLongitude) {
        INDArray latitudeTerm = sin(toLatitude.sub(fromLatitude).divi(2), false);
        INDArray longitudeTerm = sin(toLongitude.sub(fromLongitude).divi(2), false);
        INDArray sum = latitudeTerm
                .muli(latitudeTerm)
                .addi(longitudeTerm.muli(longitudeTerm).muli(cos(fromLatitude)).muli(cos(toLatitude)));
        return asin(sqrt(sum, false), false).muli(12742);
    }

    private static INDArray findNearestCenters(INDArray points, INDArray centers) {
        INDArray scores = Nd4j.gemm(points, centers, false, true).muli(-2);
        return Nd4j.argMin(scores.addiRowVector(centers.mul(centers).sum(1)), 1);
    }

    private static INDArray stepHeatEquation(INDArray a) {
        INDArray stencilSum = a.mul(-4);
        long rows = a.rows();
        long cols = a.columns();
        for (long shift : new long[] {1, rows - 1}) {
            stencilSum.get(NDArrayIndex.interval(shift, rows)).addi(a.get(NDArrayIndex.interval(0, rows - shift)));
            stencilSum.get(NDArrayIndex.interval(0, shift)).addi(a.get(NDArrayIndex.interval(rows - shift, rows)));
        }
        for (long shift : new long[] {1, cols - 1}) {
            sliceColumns(stencilSum, shift, cols).addi(sliceColumns(a, 0, cols - shift));
            sliceColumns(stencilSum, 0, shift).addi(sliceColumns(a, cols - shift, cols));
        }
        return stencilSum.muli(0.1).addi(a);
    }

    private static INDArray sliceColumns(INDArray a, long start, long stop) {
        return a.get(NDArrayIndex.all(), NDArrayIndex.interval(start, stop));
    }

    private static INDArray stepLogisticRegression(INDArray weights, INDArray samples, INDArray labels) {
        INDArray errors = sigmoid(samples.mmul(weights), false).subi(labels);
        return weights.sub(Nd4j.gemm(samples, errors, true, false).muli(0.1 / samples.rows()));
    }
}
