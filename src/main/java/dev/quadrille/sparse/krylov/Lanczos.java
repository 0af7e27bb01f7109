package dev.quadrille.sparse.krylov;

import dev.quadrille.device.cpu.blas.Lapack;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Node;
import dev.quadrille.linalg.Decompositions;
import dev.quadrille.linalg.Eigh;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Session;
import dev.quadrille.sparse.csr.HostCsr;
import dev.quadrille.sparse.csr.SparseArrays;
import java.util.Arrays;
import java.util.Comparator;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The thick-restart Lanczos method, for the eigenvalues of largest magnitude of an operator that is self-adjoint in a given
 * inner product.
 *
 * <p>One Krylov space holds only one eigenvector of a repeated eigenvalue. So it works in rounds: each starts from a new
 * vector, orthogonal to the eigenvectors that earlier rounds locked, and the last finds nothing larger than those.
 */
public final class Lanczos {
    private static final int MIN_ACTIVE_VECTORS = 24;

    /** A Ritz value below this fraction of its round's largest is inaccurate, and is left for a later round. */
    private static final double MIN_RELATIVE_MAGNITUDE = 1e-4;

    /** A round finds nothing if its largest Ritz value is below the locked ones by this many times its residual. */
    private static final double MIN_GAP_PER_RESIDUAL = 30;

    /** If orthogonalization leaves less than this fraction of a vector's norm, cancellation calls for another pass. */
    private static final double MIN_RETAINED_FRACTION = 0.7;

    /** Orthogonalization is skipped if it would change a vector by at most this many roundings. */
    private static final double MAX_IGNORED_ROUNDINGS = 256;

    /** From this vector length on, a convergence test costs much less than a step, so it also runs between restarts. */
    private static final long MIN_LENGTH_FOR_EARLY_TESTS = 5000;

    private static final int STEPS_PER_EARLY_TEST = 4;

    /** A filter is chosen at this restart, by when the Ritz values are near the ends of the spectrum. */
    private static final int RESTARTS_BEFORE_FILTER = 4;

    /** With a smaller relative residual at that restart, starting again with a filter would not save time. */
    private static final double MIN_RESIDUAL_FOR_FILTER = 1e-4;

    private final UnaryOperator<Matrix> operator;
    private final UnaryOperator<Matrix> metric;
    private final Matrix template;
    private final int requestedCount;
    private final int activeCapacity;
    private final double noiseLevel;
    private final ConvergenceMonitor monitor;
    private final SplittableRandom random = new SplittableRandom(1);

    /** The locked eigenvectors, followed by the active Lanczos vectors. */
    private final KrylovBasis basis;

    /** The eigenvalues of the locked vectors, in descending order of magnitude. */
    private double[] lockedValues = new double[0];

    /** The operator projected on the active vectors, row-major with {@code activeCapacity} columns. */
    private final double[] projection;

    /** The normalized vector that extends the basis, and its coupling to the last active vector. */
    private Matrix next;

    /** The last active vector, or null if the round has just started or restarted. */
    private @Nullable Matrix previous;

    private @Nullable Supplier<SpectrumBounds> spectrum;
    private @Nullable ChebyshevFilter filter;
    private int restartCount;
    private double beta;
    private double largestMagnitude;
    private double relativeResidual = 1;

    /** The Ritz pairs of the projection, in descending order of magnitude. Row i of {@code coordinates} is vector i. */
    private static final class RitzPairs {
        final double[] values;
        final double[][] coordinates;

        RitzPairs(Eigh decomposition) {
            double[] ascending = decomposition.values().toVector();
            double[][] rows = decomposition.vectors().t().toArray();
            int[] order = sortByMagnitude(ascending);
            values = Arrays.stream(order).mapToDouble(index -> ascending[index]).toArray();
            coordinates = Arrays.stream(order).mapToObj(index -> rows[index]).toArray(double[][]::new);
        }

        double getLastCoordinate(int index) {
            return coordinates[index][values.length - 1];
        }
    }

    /**
     * Prepares to find {@code requestedCount} eigenpairs.
     *
     * @param metric multiplies by the positive definite matrix of the inner product
     * @param template a column with the shape, type and device of the vectors
     * @param noiseLevel the operator's rounding error on the deflated space, relative to its largest eigenvalue
     */
    public Lanczos(
            UnaryOperator<Matrix> operator,
            UnaryOperator<Matrix> metric,
            Matrix template,
            int requestedCount,
            double noiseLevel,
            ConvergenceMonitor monitor) {
        this.operator = operator;
        this.metric = metric;
        this.template = template;
        this.requestedCount = requestedCount;
        this.activeCapacity = (int) Math.min(template.rows(), Math.max(MIN_ACTIVE_VECTORS, 2L * requestedCount + 8));
        this.noiseLevel = noiseLevel;
        this.monitor = monitor;
        Lapack.checkSpectralSize("eigsh", activeCapacity, activeCapacity);
        this.basis = new KrylovBasis(template, (int) Math.min(template.rows(), (long) requestedCount + activeCapacity));
        this.projection = SparseArrays.allocateDoubles(activeCapacity * activeCapacity);
        this.next = template;
    }

    /** Lets a slow iteration continue on a {@link ChebyshevFilter}, which suits an operator that is cheap to apply. */
    public void enableFilter(Supplier<SpectrumBounds> bounds) {
        spectrum = bounds;
    }

    /** Runs the iteration, and returns the eigenvalues in descending order of magnitude. */
    public double[] findEigenvalues() {
        boolean isSearching = true;
        while (isSearching && lockedValues.length < template.rows()) {
            isSearching = KrylovVectors.runIteration(this::runRound);
        }
        return filter == null
                ? lockedValues.clone()
                : Arrays.stream(lockedValues).map(filter::invert).toArray();
    }

    /** The eigenvectors as rows, in the order of {@link #findEigenvalues}. */
    public Matrix getEigenvectors() {
        return basis.getRows(0, lockedValues.length);
    }

    /** Returns whether another round is needed, because this one locked a vector or started a filter. */
    private boolean runRound() {
        int lockedCount = lockedValues.length;
        int size = (int) Math.min(activeCapacity, template.rows() - lockedCount);
        int minSize = (lockedCount == requestedCount ? Math.min(size, MIN_ACTIVE_VECTORS) : size) / 2;
        basis.truncate(lockedCount);
        Arrays.fill(projection, 0);
        previous = null;
        next = createRandomVector();
        while (true) {
            int activeCount = basis.count() - lockedCount;
            activeCount = template.rows() < MIN_LENGTH_FOR_EARLY_TESTS
                    ? size
                    : Math.clamp(activeCount + Math.max(STEPS_PER_EARLY_TEST, size / 8), minSize, size);
            extendBasis(activeCount);
            RitzPairs pairs = solveProjection(activeCount);
            double top = Math.abs(pairs.values[0]);
            largestMagnitude = Math.max(largestMagnitude, top);
            int enteringCount = countEntering(pairs.values);
            if (enteringCount == 0
                    && MIN_GAP_PER_RESIDUAL * Math.abs(beta * pairs.getLastCoordinate(0))
                            < Math.abs(lockedValues[lockedCount - 1]) - top) {
                return false;
            }
            relativeResidual = 0;
            for (int index = 0; index < Math.max(1, enteringCount); index++) {
                double residual = Math.abs(beta * pairs.getLastCoordinate(index));
                if (residual > noiseLevel * largestMagnitude) {
                    relativeResidual = Math.max(relativeResidual, residual / Math.abs(pairs.values[index]));
                }
            }
            if (relativeResidual <= monitor.getTolerance()) {
                if (enteringCount > 0) {
                    lock(pairs, enteringCount);
                }
                return enteringCount > 0;
            }
            if (activeCount == size) {
                if (++restartCount == RESTARTS_BEFORE_FILTER && tryStartFilter(pairs.values)) {
                    return true;
                }
                restart(pairs, Math.min(size - 1, enteringCount + (size - enteringCount) * 2 / 5));
            } else {
                setCoupling(activeCount - 1, activeCount, beta);
            }
        }
    }

    private boolean tryStartFilter(double[] ritzValues) {
        if (spectrum == null || lockedValues.length > 0 || relativeResidual < MIN_RESIDUAL_FOR_FILTER) {
            return false;
        }
        // By Cauchy's interlacing theorem, no requested eigenvalue is smaller in magnitude than its Ritz value.
        filter = ChebyshevFilter.tryCreate(Math.abs(ritzValues[requestedCount - 1]), largestMagnitude, spectrum.get());
        largestMagnitude = filter == null ? largestMagnitude : 0;
        return filter != null;
    }

    /** The number of leading {@code ritzValues} that are accurate enough and belong to the largest eigenvalues so far. */
    private int countEntering(double[] ritzValues) {
        double noise = noiseLevel * largestMagnitude;
        double top = Math.abs(ritzValues[0]);
        int count = 0;
        while (count < Math.min(requestedCount, ritzValues.length)) {
            double magnitude = Math.abs(ritzValues[count]);
            int displaced = requestedCount - 1 - count;
            if ((top > noise && magnitude < MIN_RELATIVE_MAGNITUDE * top)
                    || (displaced < lockedValues.length
                            && magnitude <= Math.abs(lockedValues[displaced]) * (1 + monitor.getTolerance()) + noise)) {
                break;
            }
            count++;
        }
        return count;
    }

    /** Adds Lanczos vectors until {@code size} are active. */
    private void extendBasis(int size) {
        int firstStep = basis.count() - lockedValues.length;
        for (int step = firstStep; step < size; step++) {
            monitor.startIteration(Math.min(1, relativeResidual));
            Matrix current = next;
            KrylovVectors.materialize(current);
            basis.appendRows(current.t());
            // The three-term recurrence removes the large components, so one pass over the basis usually suffices.
            Matrix image = filter == null ? operator.apply(current) : filter.apply(operator, current);
            Matrix product = previous == null ? image : image.sub(previous.mul(beta));
            Matrix alpha = KrylovVectors.dot(product, metric.apply(current));
            KrylovVectors.materialize(product, alpha);
            projection[step * activeCapacity + step] = alpha.item();
            beta = basis.count() == template.rows() ? 0 : orthonormalize(product.sub(current.mul(alpha.item())));
            if (!Double.isFinite(beta + alpha.item())) {
                throw monitor.createError("the iteration overflowed or produced NaN", relativeResidual);
            }
            if (beta == 0 && basis.count() < template.rows()) {
                next = createRandomVector();
            }
            if (step + 1 < size) {
                setCoupling(step, step + 1, beta);
            }
            previous = current;
        }
    }

    /** Sets {@code next} to the normalized part of {@code vector} outside the basis. Returns its norm, or 0 if it is rounding error. */
    private double orthonormalize(Matrix vector) {
        Matrix remainder = vector;
        double norm = materializeWithNorm(remainder);
        for (int round = 0; round < 3 && norm != 0; round++) {
            Matrix coordinates = basis.project(metric.apply(remainder));
            double removed = Math.sqrt(Arrays.stream(coordinates.toVector())
                    .map(value -> value * value)
                    .sum());
            if (removed > MAX_IGNORED_ROUNDINGS * HostCsr.getEpsilon(template.dtype()) * norm) {
                remainder = basis.subtract(remainder, coordinates);
                norm = materializeWithNorm(remainder);
            }
            if (!(norm <= MIN_RETAINED_FRACTION * Math.hypot(norm, removed))) {
                next = remainder.mul(1 / norm);
                return norm;
            }
        }
        return 0;
    }

    private double materializeWithNorm(Matrix vector) {
        Matrix square = KrylovVectors.dot(vector, metric.apply(vector));
        KrylovVectors.materialize(vector, square);
        return Math.sqrt(square.item());
    }

    private Matrix createRandomVector() {
        double[] elements = random.doubles(template.rows(), -1, 1).toArray();
        if (!(orthonormalize(KrylovVectors.createLike(template, elements, elements.length, 1)) > 0)) {
            throw monitor.createError("no vector with a positive norm extends the basis", relativeResidual);
        }
        return next;
    }

    private RitzPairs solveProjection(int size) {
        double[] elements = new double[size * size];
        for (int row = 0; row < size; row++) {
            System.arraycopy(projection, row * activeCapacity, elements, row * size, size);
        }
        Node node = SparseArrays.toBuffer(elements, DType.F64, size, size)
                .toNode(Session.current().device("cpu"));
        return new RitzPairs(Decompositions.eigh(Matrix.of(node)));
    }

    /** Replaces the active vectors with the first {@code keptCount} Ritz vectors, which all couple to {@code next}. */
    private void restart(RitzPairs pairs, int keptCount) {
        KrylovVectors.materialize(next);
        replaceRows(lockedValues.length, computeRitzVectors(pairs, keptCount));
        Arrays.fill(projection, 0);
        for (int index = 0; index < keptCount; index++) {
            projection[index * activeCapacity + index] = pairs.values[index];
            setCoupling(index, keptCount, beta * pairs.getLastCoordinate(index));
        }
    }

    /** Merges the first {@code count} Ritz pairs with the locked ones, and keeps the largest. */
    private void lock(RitzPairs pairs, int count) {
        double[] values = Arrays.copyOf(lockedValues, lockedValues.length + count);
        System.arraycopy(pairs.values, 0, values, lockedValues.length, count);
        replaceRows(lockedValues.length, computeRitzVectors(pairs, count));
        int[] order = Arrays.copyOf(sortByMagnitude(values), Math.min(requestedCount, values.length));
        replaceRows(
                0,
                basis.getRows(0, values.length)
                        .takeRows(Arrays.stream(order).asLongStream().toArray()));
        lockedValues = Arrays.stream(order).mapToDouble(index -> values[index]).toArray();
    }

    private Matrix computeRitzVectors(RitzPairs pairs, int count) {
        double[] coordinates = Arrays.stream(pairs.coordinates, 0, count)
                .flatMapToDouble(Arrays::stream)
                .toArray();
        return basis.combine(
                KrylovVectors.createLike(template, coordinates, count, pairs.values.length), lockedValues.length);
    }

    private void replaceRows(int first, Matrix rows) {
        previous = null;
        KrylovVectors.materialize(rows);
        basis.truncate(first);
        basis.appendRows(rows);
    }

    private void setCoupling(int first, int second, double value) {
        projection[first * activeCapacity + second] = value;
        projection[second * activeCapacity + first] = value;
    }

    private static int[] sortByMagnitude(double[] values) {
        return IntStream.range(0, values.length)
                .boxed()
                .sorted(Comparator.comparingDouble(index -> -Math.abs(values[index])))
                .mapToInt(Integer::intValue)
                .toArray();
    }
}
