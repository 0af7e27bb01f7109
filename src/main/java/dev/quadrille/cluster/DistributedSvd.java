package dev.quadrille.cluster;

import dev.quadrille.matrix.Matrix;

/**
 * The thin singular value decomposition A = U diag(s) V' of a distributed matrix.
 *
 * @param u computed on demand as A V / s, so its columns are orthonormal to about epsilon times the condition number; a
 *     column is zero if its singular value is negligible
 * @param s the singular values, as a descending column
 * @param vt orthonormal rows
 */
public record DistributedSvd(DistributedMatrix u, Matrix s, Matrix vt) {
    @Override
    public String toString() {
        return "SVD: a = u() diagMatrix(s()) vt()\nu(): " + u + "\ns(): " + s.eval() + "\nvt(): " + vt.eval();
    }
}
