package dev.quadrille.graph;

/**
 * A strided region of a row-major matrix: its element (i, j) has the flat index {@code offset + i * rowStride + j *
 * columnStride}.
 */
public record StridedRegion(long offset, long rowStride, long columnStride) {
    /** The contiguous block that starts at ({@code row}, {@code col}) of a matrix with {@code width} columns. */
    public static StridedRegion ofBlock(long row, long col, long width) {
        return new StridedRegion(row * width + col, width, 1);
    }

    /** Whether {@code rows x cols} elements of it have consecutive rows and columns in a matrix of {@code width} columns. */
    public boolean isBlock(long rows, long cols, long width) {
        return (rows == 1 || rowStride == width) && (cols == 1 || columnStride == 1);
    }
}
