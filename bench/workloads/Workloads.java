import static dev.quadrille.Workbench.exp;
import static dev.quadrille.Workbench.load;
import static dev.quadrille.Workbench.save;
import static dev.quadrille.Workbench.solve;
import static dev.quadrille.Workbench.use;

import dev.quadrille.matrix.Matrix;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** The workloads in Quadrille. */
final class Workloads extends Harness<Matrix> {
    private static final Map<String, BiFunction<Matrix, List<Matrix>, Matrix>> STEPS = Map.ofEntries(
            Map.entry("copy", (a, inputs) -> a.neg()),
            Map.entry("add", (a, inputs) -> a.add(inputs.get(1))),
            Map.entry("chain", (a, inputs) -> evaluateChain(a, inputs.get(1), inputs.get(2))),
            Map.entry("haversine", (a, inputs) -> computeHaversine(a, inputs.get(1), inputs.get(2), inputs.get(3))),
            Map.entry("sqdist", (a, inputs) -> a.sub(inputs.get(1)).square().sum()),
            Map.entry("softmax", (a, inputs) -> softmax(a)),
            Map.entry("standardize", (a, inputs) -> standardize(a)),
            Map.entry("nearest", (points, inputs) -> findNearestCenters(points, inputs.get(1))),
            Map.entry("heat", (a, inputs) -> stepHeatEquation(a)),
            Map.entry("logreg", (weights, inputs) -> stepLogisticRegression(weights, inputs.get(1), inputs.get(2))),
            Map.entry(
                    "small",
                    (a, inputs) -> a.mul(0.5).add(inputs.get(1)).tanh().mul(0.9).add(0.01)),
            Map.entry("gelu", (a, inputs) -> computeGelu(a)),
            Map.entry("matmul", (a, inputs) -> a.matmul(inputs.get(1))),
            Map.entry("solve", (a, inputs) -> solve(a, inputs.get(1))));

    private Workloads() {
        super(STEPS);
    }

    static void main(String[] arguments) throws Exception {
        new Workloads().serveRequests();
    }

    @Override
    Matrix readMatrix(String device, String file) {
        use(device);
        return load(file).eval();
    }

    @Override
    void writeMatrix(Matrix result, String file) {
        save(result, file);
    }

    @Override
    void awaitResult(Matrix result) {
        result.eval();
    }

    private static Matrix evaluateChain(Matrix a, Matrix b, Matrix c) {
        return a.mul(2).add(b.mul(3).mul(c)).sub(a.sub(c).abs().sqrt());
    }

    private static Matrix computeHaversine(
            Matrix fromLatitude, Matrix fromLongitude, Matrix toLatitude, Matrix toLongitude) {
        Matrix latitudeTerm = toLatitude.sub(fromLatitude).div(2).sin().square();
        Matrix longitudeTerm = toLongitude.sub(fromLongitude).div(2).sin().square();
        return latitudeTerm
                .add(fromLatitude.cos().mul(toLatitude.cos()).mul(longitudeTerm))
                .sqrt()
                .asin()
                .mul(12742);
    }

    private static Matrix computeGelu(Matrix a) {
        Matrix inner = a.add(a.pow(3).mul(0.044715)).mul(0.7978845608028654);
        return a.mul(0.5).mul(inner.tanh().add(1));
    }

    private static Matrix softmax(Matrix a) {
        Matrix exponentials = exp(a.sub(a.max(1)));
        return exponentials.div(exponentials.sum(1));
    }

    private static Matrix standardize(Matrix a) {
        Matrix centered = a.sub(a.mean(0));
        return centered.div(centered.mul(centered).mean(0).sqrt());
    }

    private static Matrix findNearestCenters(Matrix points, Matrix centers) {
        return centers.mul(centers)
                .sum(1)
                .t()
                .sub(points.matmul(centers.t()).mul(2))
                .argmin(1);
    }

    private static Matrix stepHeatEquation(Matrix a) {
        Matrix stencilSum = a.roll(1, 0).add(a.roll(-1, 0)).add(a.roll(0, 1)).add(a.roll(0, -1));
        return a.add(stencilSum.sub(a.mul(4)).mul(0.1));
    }

    private static Matrix stepLogisticRegression(Matrix weights, Matrix samples, Matrix labels) {
        Matrix errors = exp(samples.matmul(weights).neg()).add(1).rdiv(1).sub(labels);
        return weights.sub(samples.t().matmul(errors).mul(0.1 / samples.rows()));
    }
}
