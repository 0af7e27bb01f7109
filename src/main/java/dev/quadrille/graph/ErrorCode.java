package dev.quadrille.graph;

/** The category of a {@link QuadrilleException}, for programs that handle only some failures. */
public enum ErrorCode {
    SHAPE_MISMATCH,
    INNER_SIZE_MISMATCH,
    ROW_EXPECTED,
    COLUMN_EXPECTED,
    INDEX_VECTOR_EXPECTED,
    BAD_INDEX,
    BAD_INTERVAL,
    BAD_ARGUMENT,
    UNSUPPORTED,
    SINGULAR,
    NOT_CONVERGED,
    OUT_OF_MEMORY,
    INTERRUPTED,
    DEVICE_FAILURE,
    COMPILER_FAILURE,
    BLAS_FAILURE,
    CANNOT_OPEN,
    BAD_FORMAT,
    ENDS_EARLY,
    SECTION_TOO_LARGE,
    WRITE_FAILED
}
