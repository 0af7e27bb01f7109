package dev.quadrille.toolbox.stats;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.RandomMatrices;
import dev.quadrille.toolbox.ArgumentChecks;
import java.util.random.RandomGenerator;

/** The normal distribution. Every function is a lazy expression. */
final class NormalDistribution extends Distribution {
    private final double mean;
    private final double sd;

    NormalDistribution(double mean, double sd) {
        super("normal(" + mean + ", " + sd + ")");
        this.mean = ArgumentChecks.requireFinite("normal", "mean", mean);
        this.sd = ArgumentChecks.requirePositive("normal", "sd", sd);
    }

    @Override
    public double mean() {
        return mean;
    }

    @Override
    public double variance() {
        return sd * sd;
    }

    @Override
    public Matrix logPdf(Matrix x) {
        return x.sub(mean).div(sd).square().mul(-0.5).sub(Math.log(sd) + Math.log(Math.TAU) / 2);
    }

    @Override
    public Matrix sample(long rows, long cols) {
        return RandomMatrices.normal(rows, cols, DType.F64).mul(sd).add(mean);
    }

    @Override
    Matrix mapTail(Matrix x, boolean isUpper) {
        return x.sub(mean).div((isUpper ? sd : -sd) * Math.sqrt(2)).erfc().mul(0.5);
    }

    @Override
    Matrix mapInverse(Matrix q, boolean isUpper) {
        return q.mul(2).erfcinv().mul((isUpper ? sd : -sd) * Math.sqrt(2)).add(mean);
    }

    @Override
    double computeTail(double x, boolean isUpper) {
        return mapTail(createScalar(x), isUpper).item();
    }

    @Override
    double invertTail(double probability, boolean isUpper) {
        return mapInverse(createScalar(probability), isUpper).item();
    }

    @Override
    double draw(RandomGenerator random) {
        return random.nextGaussian(mean, sd);
    }
}
