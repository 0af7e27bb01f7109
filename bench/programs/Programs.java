import static dev.quadrille.Workbench.load;
import static dev.quadrille.Workbench.save;

import dev.quadrille.matrix.Matrix;
import java.util.Arrays;

/** Runs one program repeatedly, prints each call's time in ms, and saves the last result. */
final class Programs {
    private Programs() {}

    /** The arguments: program name, minimum call count, minimum seconds after the first call, result file, input files. */
    static void main(String[] arguments) {
        int minCallCount = Integer.parseInt(arguments[1]);
        double remainingMillis = Double.parseDouble(arguments[2]) * 1e3;
        Matrix[] inputs = Arrays.stream(arguments, 4, arguments.length)
                .map(file -> load(file).eval())
                .toArray(Matrix[]::new);
        for (int callCount = 1; ; callCount++) {
            long start = System.nanoTime();
            Matrix result = runProgram(arguments[0], inputs).eval();
            double millis = (System.nanoTime() - start) / 1e6;
            IO.println(millis);
            remainingMillis -= callCount > 1 ? millis : 0;
            if (callCount >= minCallCount && remainingMillis <= 0) {
                save(result, arguments[3]);
                return;
            }
        }
    }

    private static Matrix runProgram(String name, Matrix[] inputs) {
        return switch (name) {
            case "jacobi" -> Simulations.relaxJacobi(inputs[0]);
            case "fdtd" -> Simulations.simulateFdtd(inputs[0], inputs[1], inputs[2]);
            case "cavity-flow" -> Simulations.simulateCavityFlow(inputs[0]);
            case "adi" -> Simulations.diffuseAdi(inputs[0]);
            case "life" -> Simulations.simulateLife(inputs[0]);
            case "mandelbrot" -> Simulations.renderMandelbrot(inputs[0], inputs[1]);
            case "nbody" -> Simulations.simulateNbody(inputs[0], inputs[1]);
            case "rk4" -> Simulations.integrateRk4(inputs[0], inputs[1], inputs[2]);
            case "gram-schmidt" -> Solvers.orthogonalizeGramSchmidt(inputs[0]);
            case "lu" -> Solvers.factorizeLu(inputs[0]);
            case "durbin" -> Solvers.solveDurbin(inputs[0]);
            case "triangular-solve" -> Solvers.substituteForward(inputs[0], inputs[1]);
            case "gemver" -> Solvers.computeGemver(inputs[0], inputs[1], inputs[2], inputs[3], inputs[4]);
            case "conjugate-gradient" -> Solvers.solveConjugateGradient(inputs[0], inputs[1]);
            case "power-iteration" -> Solvers.iteratePower(inputs[0], inputs[1]);
            case "floyd-warshall" -> Solvers.findShortestPaths(inputs[0]);
            case "adam" -> Models.trainAdam(inputs[0], inputs[1], inputs[2], inputs[3]);
            case "viterbi" -> Models.decodeViterbi(inputs[0], inputs[1]);
            case "metropolis" -> Models.sampleMetropolis(inputs[0], inputs[1]);
            case "mixture-em" -> Models.fitMixture(inputs[0]);
            case "als" -> Models.factorizeAls(inputs[0], inputs[1]);
            case "kmeans" -> Models.clusterKmeans(inputs[0]);
            case "kalman" -> Models.filterKalman(inputs[0], inputs[1], inputs[2]);
            case "attention" -> Models.computeAttention(inputs[0], inputs[1], inputs[2]);
            case "deriche" -> Analyses.smoothDeriche(inputs[0]);
            case "azimuthal" -> Analyses.integrateAzimuthal(inputs[0], inputs[1]);
            case "correlation" -> Analyses.computeCorrelation(inputs[0]);
            case "black-scholes" -> Analyses.priceBlackScholes(inputs[0], inputs[1], inputs[2]);
            case "heat-3d" -> Tensors.diffuseVolume(inputs[0]);
            case "horizontal-diffusion" -> Tensors.diffuseHorizontally(inputs[0], inputs[1]);
            case "multi-head" -> Tensors.computeMultiHeadAttention(inputs[0], inputs[1]);
            case "batched-solve" -> Tensors.solveBatch(inputs[0], inputs[1]);
            case "complex-mandelbrot" -> Tensors.renderComplexMandelbrot(inputs[0], inputs[1]);
            case "schrodinger" -> Tensors.integrateSchrodinger(inputs[0]);
            default -> throw new IllegalArgumentException("unknown program name: " + name);
        };
    }
}
