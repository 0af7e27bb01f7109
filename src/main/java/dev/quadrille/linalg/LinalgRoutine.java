package dev.quadrille.linalg;

import dev.quadrille.graph.LibraryFunction;

/** The solvers and decompositions, as their result nodes record them. */
public enum LinalgRoutine implements LibraryFunction {
    SOLVE("solve"),
    /** The first operand is zero outside its triangle. */
    SOLVE_TRIANGULAR("solveTriangular"),
    /** The operands and the result have interleaved parts; the right-hand sides and the result are transposed. */
    COMPLEX_SOLVE("solve"),
    /** The operand and the result have interleaved parts. */
    COMPLEX_INV("inv"),
    LSTSQ("lstsq"),
    INV("inv"),
    PINV("pinv"),
    DET("det"),
    SLOGDET("slogdet"),
    RANK("rank"),
    COND("cond"),
    LU("lu"),
    QR("qr"),
    CHOLESKY("cholesky"),
    SVD("svd"),
    SVDVALS("svdvals"),
    EIGH("eigh"),
    EIGVALSH("eigvalsh"),
    EIG("eig"),
    HESSENBERG("hessenberg"),
    SCHUR("schur"),
    SQRTM("sqrtm"),
    LOGM("logm"),
    MATRIX_POWER("matrixPower"),
    NULL_SPACE("nullSpace"),
    ORTH("orth"),
    EXPM("expm"),
    POLYFIT("polyfit");

    private final String label;

    LinalgRoutine(String label) {
        this.label = label;
    }

    @Override
    public String label() {
        return label;
    }
}
