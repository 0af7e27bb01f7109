package dev.quadrille.toolbox.stats;

import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.matrix.MatrixInternals.getDevice;

import dev.quadrille.linalg.ArrayFactorizations;
import dev.quadrille.linalg.Decompositions;
import dev.quadrille.linalg.Svd;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.toolbox.ArgumentChecks;
import dev.quadrille.toolbox.HostValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Principal component analysis, by the singular value decomposition of the centered data. */
public final class PrincipalComponents {
    private PrincipalComponents() {}

    /** The first {@code k} principal components of the columns of {@code data}. */
    public static Pca compute(Matrix data, long k) {
        MatrixInternals.requirePlain(data);
        if (data.rows() < 2) {
            throw ArgumentChecks.createError("pca", "needs at least 2 rows, got " + formatShape(data));
        }
        ArgumentChecks.requireInRange("pca", "k", k, 1, Math.min(data.rows(), data.cols()));
        int cols = Math.toIntExact(data.cols());
        Matrix mean = data.mean(0);
        Matrix centered = data.sub(mean);
        SingularSystem system =
                data.rows() >= cols && getDevice(data).isHost() ? decomposeOnHost(data) : decompose(data, centered);
        double[] directions = new double[cols * (int) k];
        double[] variances = new double[(int) k];
        double[] ratios = new double[(int) k];
        double norm = Arrays.stream(system.values).reduce(0, Math::hypot);
        for (int component = 0; component < k; component++) {
            double largest = 0;
            for (int col = 0; col < cols; col++) {
                double element = system.getDirection(component, col);
                largest = Math.abs(element) > Math.abs(largest) ? element : largest;
            }
            for (int col = 0; col < cols; col++) {
                directions[col * (int) k + component] = Math.signum(largest) * system.getDirection(component, col);
            }
            variances[component] = Math.pow(system.values[component], 2) / (double) (data.rows() - 1);
            ratios[component] = Math.pow(system.values[component] / norm, 2);
        }
        List<String> names = new ArrayList<>();
        for (int number = 1; number <= k; number++) {
            names.add("PC" + number);
        }
        Matrix components = createResult(directions, cols, centered)
                .withRowNames(data.columnNames())
                .withColumnNames(names);
        return new Pca(
                components,
                createResult(variances, k, centered).withRowNames(names),
                createResult(ratios, k, centered).withRowNames(names),
                centered.matmul(components),
                mean);
    }

    /** The singular values, and the column-major matrix whose rows are the right singular vectors. */
    @SuppressWarnings("ArrayRecordComponent")
    private record SingularSystem(double[] values, double[] directions) {
        double getDirection(int component, int col) {
            return directions[col * values.length + component];
        }
    }

    private static SingularSystem decompose(Matrix data, Matrix centered) {
        if (centered.isFinite().all().item() == 0) {
            ArgumentChecks.readFinite("pca", "x", data);
        }
        Svd svd = Decompositions.svd(centered);
        return new SingularSystem(svd.s().toVector(), svd.vt().t().toVector());
    }

    /** A leading column of ones centers the data within the QR factorization, whose small R has the same SVD. */
    private static SingularSystem decomposeOnHost(Matrix data) {
        int size = (int) data.cols();
        double[] r = new DesignMatrix("pca", data, true).computeR(new double[0]);
        double[] corner = new double[size * size];
        for (int col = 0; col < size; col++) {
            System.arraycopy(r, (col + 1) * (size + 1) + 1, corner, col * size, size);
        }
        ArrayFactorizations.ArraySvd svd = ArrayFactorizations.computeSvd("pca", corner, size);
        return new SingularSystem(svd.s(), svd.vt());
    }

    private static Matrix createResult(double[] values, long rows, Matrix centered) {
        return HostValues.createResult(values, rows, centered.dtype(), "pca", List.of(centered));
    }
}
