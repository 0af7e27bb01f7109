package dev.quadrille.matrix;

/** A vector norm, and the matrix norm that it induces. */
public enum Norm {
    /** The sum of magnitudes; for a matrix, the largest such sum of a column. */
    ONE,
    /** The Euclidean length; for a matrix, the largest singular value. */
    TWO,
    /** The largest magnitude; for a matrix, the largest sum of a row's magnitudes. */
    INF
}
