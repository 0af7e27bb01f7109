package dev.quadrille.sparse.krylov;

import dev.quadrille.sparse.csr.HostCsr;

/** An interval that contains every eigenvalue of a symmetric operator. */
public record SpectrumBounds(double lower, double upper) {
    /** The union of the Gershgorin intervals of {@code scale} times the symmetric {@code matrix}. */
    public static SpectrumBounds compute(HostCsr matrix, double scale) {
        int[] pointers = matrix.pattern().rowPointers();
        int[] columns = matrix.pattern().columnIndices();
        double lower = Double.POSITIVE_INFINITY;
        double upper = Double.NEGATIVE_INFINITY;
        for (int row = 0; row < matrix.pattern().rows(); row++) {
            double center = 0;
            double radius = 0;
            for (int entry = pointers[row]; entry < pointers[row + 1]; entry++) {
                double value = scale * matrix.values()[entry];
                if (columns[entry] == row) {
                    center = value;
                } else {
                    radius += Math.abs(value);
                }
            }
            lower = Math.min(lower, center - radius);
            upper = Math.max(upper, center + radius);
        }
        return new SpectrumBounds(lower, upper);
    }
}
