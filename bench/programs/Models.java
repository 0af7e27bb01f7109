import static dev.quadrille.Workbench.*;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;

/** Training, sampling and inference. models.py has the same programs. */
final class Models {
    private static final int BATCH_SIZE = 64;

    private Models() {}

    /** Mini-batch Adam for a network with one hidden layer; returns the first layer's weights. */
    static Matrix trainAdam(Matrix samples, Matrix targets, Matrix w1, Matrix w2) {
        Matrix[] parameters = {w1, zeros(1, w1.cols()), w2, zeros(1, w2.cols())};
        var means = new Matrix[parameters.length];
        var variances = new Matrix[parameters.length];
        for (int i = 0; i < parameters.length; i++) {
            means[i] = zeros(parameters[i].rows(), parameters[i].cols());
            variances[i] = zeros(parameters[i].rows(), parameters[i].cols());
        }
        for (long step = 0; step < 600; step++) {
            long start = step * BATCH_SIZE % samples.rows();
            var batch = range(start, start + BATCH_SIZE);
            var hidden = tanh(samples.slice(batch, ALL).matmul(parameters[0]).add(parameters[1]));
            var predictions = hidden.matmul(parameters[2]).add(parameters[3]);
            var gradients =
                    grads(predictions.sub(targets.slice(batch, ALL)).square().mean(), parameters);
            double rate = 0.001 * Math.sqrt(1 - Math.pow(0.999, step + 1)) / (1 - Math.pow(0.9, step + 1));
            for (int i = 0; i < parameters.length; i++) {
                means[i] = means[i].mul(0.9).add(gradients.get(i).mul(0.1));
                variances[i] =
                        variances[i].mul(0.999).add(gradients.get(i).square().mul(0.001));
                parameters[i] = parameters[i].sub(
                        means[i].mul(rate).div(sqrt(variances[i]).add(1e-8)));
            }
        }
        return parameters[0];
    }

    /** The most probable state sequence, from log probabilities. */
    static Matrix decodeViterbi(Matrix transitions, Matrix emissions) {
        long length = emissions.rows();
        var scores = zeros(1, transitions.rows());
        var predecessors = zeros(length, transitions.rows(), DType.I64);
        for (long t = 0; t < length; t++) {
            var candidates = scores.t().add(transitions);
            predecessors.set(range(t, t + 1), ALL, candidates.argmax(0));
            scores = candidates.max(0).add(emissions.row(t));
        }
        var path = zeros(length, 1, DType.I64);
        long state = scores.argmax().getLong(0);
        for (long t = length - 1; t >= 0; t--) {
            path.set(t, state);
            state = predecessors.getLong(t, state);
        }
        return path;
    }

    /** The second moment of a double-well density, with one chain for each column of the random inputs. */
    static Matrix sampleMetropolis(Matrix proposals, Matrix uniforms) {
        var x = ones(1, proposals.cols());
        var logDensity = zeros(1, proposals.cols());
        var total = zeros(1, proposals.cols());
        for (long t = 0; t < proposals.rows(); t++) {
            var candidate = x.add(proposals.row(t));
            var candidateLogDensity = candidate.square().sub(1).square().neg();
            var accepted = log(uniforms.row(t)).lt(candidateLogDensity.sub(logDensity));
            x = where(accepted, candidate, x);
            logDensity = where(accepted, candidateLogDensity, logDensity);
            total = total.add(x.mul(x));
        }
        return total.div(proposals.rows());
    }

    /** Expectation maximization for four Gaussians in one dimension; returns their means. */
    static Matrix fitMixture(Matrix x) {
        var weights = full(1, 4, 0.25);
        var means = linspace(-2, 2, 4).t();
        var variances = ones(1, 4);
        for (int step = 0; step < 40; step++) {
            var exponents = x.sub(means).square().div(variances.mul(2));
            var responsibilities =
                    log(weights).sub(log(variances).mul(0.5)).sub(exponents).softmax(1);
            var counts = responsibilities.sum(0);
            weights = counts.div(x.rows());
            means = responsibilities.mul(x).sum(0).div(counts);
            variances = responsibilities.mul(x.sub(means).square()).sum(0).div(counts);
        }
        return means;
    }

    /** Alternating least squares with a ridge penalty; returns the item factors. */
    static Matrix factorizeAls(Matrix ratings, Matrix items) {
        var ridge = eye(items.cols()).mul(0.1);
        for (int step = 0; step < 300; step++) {
            var users = solve(
                            items.t().matmul(items).add(ridge),
                            ratings.matmul(items).t())
                    .t();
            items = solve(users.t().matmul(users).add(ridge), users.t().matmul(ratings))
                    .t();
        }
        return items;
    }

    static Matrix clusterKmeans(Matrix points) {
        var centers = points.head(10);
        for (int step = 0; step < 30; step++) {
            var labels = centers.square()
                    .sum(1)
                    .t()
                    .sub(points.matmul(centers.t()).mul(2))
                    .argmin(1);
            centers = points.groupMean(labels, 10);
        }
        return centers;
    }

    /** Returns one state estimate for each row of {@code measurements}. */
    static Matrix filterKalman(Matrix dynamics, Matrix sensor, Matrix measurements) {
        long n = dynamics.rows();
        var processNoise = eye(n).mul(0.01);
        var sensorNoise = eye(sensor.rows()).mul(0.5);
        var x = zeros(n, 1);
        var covariance = eye(n);
        var estimates = zeros(measurements.rows(), n);
        for (long t = 0; t < measurements.rows(); t++) {
            x = dynamics.matmul(x);
            covariance = dynamics.matmul(covariance).matmul(dynamics.t()).add(processNoise);
            var projected = sensor.matmul(covariance);
            var gain = solve(projected.matmul(sensor.t()).add(sensorNoise), projected)
                    .t();
            x = x.add(gain.matmul(measurements.row(t).t().sub(sensor.matmul(x))));
            covariance = covariance.sub(gain.matmul(projected));
            estimates.set(range(t, t + 1), ALL, x.t());
        }
        return estimates;
    }

    static Matrix computeAttention(Matrix queries, Matrix keys, Matrix values) {
        return queries.matmul(keys.t()).div(8).softmax(1).matmul(values);
    }
}
