package dev.quadrille.toolbox.stats;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.TerminalSanitizer;
import dev.quadrille.toolbox.ArgumentChecks;
import dev.quadrille.toolbox.HostValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Ordinary least squares, with the classical standard errors. */
public final class LinearRegression {
    private static final String OPERATION = "ols";

    /** Below this growth of rounding errors, the solution has 14 correct digits without a correction. */
    private static final double MAX_UNREFINED_ERROR_GROWTH = 32;

    private LinearRegression() {}

    /** Regresses the vector {@code y} on the columns of {@code x}, after a constant column if {@code hasIntercept}. */
    public static OlsFit fit(Matrix x, Matrix y, boolean hasIntercept) {
        Matrix response = ArgumentChecks.requireVector(OPERATION, "y", y);
        Matrix predictors = ArgumentChecks.requireRows(OPERATION, "x", x, response.rows(), "y");
        List<String> names = new ArrayList<>(InferenceTables.getColumnNames(predictors, "x"));
        if (hasIntercept) {
            names.addFirst("intercept");
        }
        int rows = Math.toIntExact(response.rows());
        int count = names.size();
        if (rows <= count || count == 0) {
            throw ArgumentChecks.createError(
                    OPERATION, "needs more observations than coefficients, got " + rows + " for " + count);
        }
        double[] observed = ArgumentChecks.readFinite(OPERATION, "y", response);
        DesignMatrix design = new DesignMatrix(OPERATION, predictors, hasIntercept);
        RefinedFit solution = RefinedFit.solve(design, observed, names, Math.max(getEpsilon(x), Math.ulp(1.0)));

        double mean = 0;
        for (int pass = 0; hasIntercept && pass < 2; pass++) {
            double sum = 0;
            for (double value : observed) {
                sum += value - mean;
            }
            mean += sum / rows;
        }
        double total = 0;
        double unexplained = 0;
        for (int row = 0; row < rows; row++) {
            total += (observed[row] - mean) * (observed[row] - mean);
            unexplained += solution.residuals()[row] * solution.residuals()[row];
        }
        double sigma = Math.sqrt(unexplained / (rows - count));
        double[] factor = solution.inverseR();
        Arrays.setAll(factor, index -> factor[index] * sigma);
        double[] errors = new double[count];
        for (int index = 0; index < factor.length; index++) {
            errors[index % count] = Math.hypot(errors[index % count], factor[index]);
        }
        return new OlsFit(
                createResult(solution.coefficients(), count, x, y).withRowNames(names),
                createResult(errors, count, x, y).withRowNames(names),
                createResult(factor, count, x, y),
                createResult(solution.residuals(), rows, x, y),
                sigma,
                1 - unexplained / total,
                hasIntercept,
                predictors.columnNames());
    }

    private static Matrix createResult(double[] values, int rows, Matrix x, Matrix y) {
        return HostValues.createResult(values, rows, DType.F64, OPERATION, List.of(x, y));
    }

    private static double getEpsilon(Matrix x) {
        return x.dtype() == DType.F32 ? Math.ulp(1f) : 0;
    }

    /** The coefficients, the residuals, and the column-major inverse of the design's triangular factor R. */
    @SuppressWarnings("ArrayRecordComponent")
    private record RefinedFit(double[] coefficients, double[] residuals, double[] inverseR) {
        /** Solves by QR. Unless that is already accurate, one correction with residuals in twice the precision follows. */
        static RefinedFit solve(DesignMatrix design, double[] y, List<String> names, double epsilon) {
            int count = names.size();
            double[] r = design.computeR(y);
            requireIndependent(r, names, Math.max(8 * epsilon, Math.ulp(1.0) * Math.max(y.length, 100)));
            double[] inverse = new double[count * count];
            for (int col = 0; col < count; col++) {
                double[] unit = new double[count];
                unit[col] = 1;
                System.arraycopy(substituteBack(r, unit), 0, inverse, col * count, count);
            }
            double[] coefficients = substituteBack(r, Arrays.copyOfRange(r, count * (count + 1), count * (count + 2)));
            boolean isAccurate = estimateErrorGrowth(r, inverse, count) < MAX_UNREFINED_ERROR_GROWTH;
            double[] residuals = design.computeResiduals(y, coefficients, !isAccurate);
            if (isAccurate) {
                return new RefinedFit(coefficients, residuals, inverse);
            }
            // The correction solves R'R d = X'e.
            double[] products = design.multiplyTransposed(residuals);
            double[] projected = new double[count];
            for (int col = 0; col < count; col++) {
                for (int k = col; k < count; k++) {
                    projected[k] += inverse[k * count + col] * products[col];
                }
            }
            double[] correction = substituteBack(r, projected);
            Arrays.setAll(coefficients, col -> coefficients[col] + correction[col]);
            return new RefinedFit(coefficients, design.computeResiduals(residuals, correction, false), inverse);
        }

        /**
         * The factor by which rounding errors may grow: the largest variance inflation of a column, times the cancellation
         * in the residuals.
         */
        private static double estimateErrorGrowth(double[] r, double[] inverse, int count) {
            double inflation = 0;
            for (int col = 0; col < count; col++) {
                double variance = 0;
                for (int k = col; k < count; k++) {
                    variance += inverse[k * count + col] * inverse[k * count + col];
                }
                inflation = Math.max(inflation, variance * Math.pow(computeColumnNorm(r, count + 1, col), 2));
            }
            return inflation * computeColumnNorm(r, count + 1, count) / Math.abs(r[r.length - 1]);
        }

        private static double computeColumnNorm(double[] r, int leading, int col) {
            double norm = 0;
            for (int row = 0; row <= col; row++) {
                norm = Math.hypot(norm, r[col * leading + row]);
            }
            return norm;
        }

        private static void requireIndependent(double[] r, List<String> names, double tolerance) {
            int leading = names.size() + 1;
            for (int col = 0; col < names.size(); col++) {
                double norm = computeColumnNorm(r, leading, col);
                if (!(Math.abs(r[col * leading + col]) > tolerance * norm)) {
                    throw new QuadrilleException(
                            ErrorCode.SINGULAR,
                            OPERATION,
                            "the column \"" + TerminalSanitizer.sanitize(names.get(col)) + "\" is constant or a linear"
                                    + " combination of those before it; remove it (the intercept is added for you, and"
                                    + " dummies(table, name, true) leaves out the reference category)");
                }
            }
        }

        private static double[] substituteBack(double[] r, double[] vector) {
            int leading = vector.length + 1;
            for (int col = vector.length - 1; col >= 0; col--) {
                vector[col] /= r[col * leading + col];
                for (int row = 0; row < col; row++) {
                    vector[row] -= r[col * leading + row] * vector[col];
                }
            }
            return vector;
        }
    }
}
