import static dev.quadrille.Workbench.*;

import dev.quadrille.matrix.Matrix;

/** Filters and statistics of large arrays. analyses.py has the same programs. */
final class Analyses {
    private static final double DECAY = Math.exp(-0.25);
    private static final double GAIN = (1 - DECAY) * (1 - DECAY) / (1 + 0.5 * DECAY - DECAY * DECAY);
    private static final int RING_COUNT = 50;

    private Analyses() {}

    /** Deriche's recursive smoothing filter, in both directions along each axis. */
    static Matrix smoothDeriche(Matrix image) {
        for (int axis = 0; axis < 2; axis++) {
            var forward = zeros(image.rows(), image.cols());
            var backward = zeros(image.rows(), image.cols());
            for (long j = 2; j < image.cols(); j++) {
                var input = image.col(j).mul(GAIN).sub(image.col(j - 1).mul(0.75 * GAIN * DECAY));
                var feedback =
                        forward.col(j - 1).mul(2 * DECAY).sub(forward.col(j - 2).mul(DECAY * DECAY));
                forward.set(ALL, range(j, j + 1), input.add(feedback));
            }
            for (long j = image.cols() - 3; j >= 0; j--) {
                var input = image.col(j + 1)
                        .mul(1.25 * GAIN * DECAY)
                        .sub(image.col(j + 2).mul(GAIN * DECAY * DECAY));
                var feedback = backward.col(j + 1)
                        .mul(2 * DECAY)
                        .sub(backward.col(j + 2).mul(DECAY * DECAY));
                backward.set(ALL, range(j, j + 1), input.add(feedback));
            }
            image = forward.add(backward).t();
        }
        return image;
    }

    /** The mean intensity in each ring of a detector image. */
    static Matrix integrateAzimuthal(Matrix intensities, Matrix radii) {
        double width = (radii.max().item() + 1e-9) / RING_COUNT;
        var profile = zeros(RING_COUNT, 1);
        for (int ring = 0; ring < RING_COUNT; ring++) {
            var mask = radii.ge(ring * width).and(radii.lt((ring + 1) * width));
            profile.set(ring, where(mask, intensities, 0).sum().div(mask.sum()).item());
        }
        return profile;
    }

    static Matrix computeCorrelation(Matrix data) {
        var standardized = data.sub(data.mean(0)).div(data.std(0));
        return standardized.t().matmul(standardized).div(data.rows());
    }

    /** Prices of European call options. */
    static Matrix priceBlackScholes(Matrix spots, Matrix strikes, Matrix years) {
        double rate = 0.02;
        double volatility = 0.3;
        var deviation = sqrt(years).mul(volatility);
        var d1 = log(spots.div(strikes))
                .add(years.mul(rate + volatility * volatility / 2))
                .div(deviation);
        var d2 = d1.sub(deviation);
        var discounted = strikes.mul(exp(years.mul(-rate)));
        return spots.mul(computeNormalCdf(d1)).sub(discounted.mul(computeNormalCdf(d2)));
    }

    private static Matrix computeNormalCdf(Matrix x) {
        return erf(x.div(Math.sqrt(2))).add(1).div(2);
    }
}
