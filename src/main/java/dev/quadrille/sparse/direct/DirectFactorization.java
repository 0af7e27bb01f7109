package dev.quadrille.sparse.direct;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.sparse.csr.CsrPattern;
import dev.quadrille.sparse.csr.HostCsr;
import dev.quadrille.sparse.csr.SparseArrays;
import dev.quadrille.sparse.csr.TripletAssembly;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A multifrontal Cholesky or LU factorization of a scaled and permuted sparse matrix. It is immutable. */
public final class DirectFactorization extends ScaledFactorization {
    /** If a diagonal element is smaller than this after scaling, LU first permutes large entries onto the diagonal. */
    private static final double MIN_UNMATCHED_DIAGONAL = 0.01;

    private final SupernodalTriangle lower;
    private final SupernodalTriangle upper;

    // The matrix's row and column for each label of the factors.
    private final int[] rowOrder;
    private final int[] columnOrder;

    private DirectFactorization(
            HostCsr scaled, DiagonalScaling scaling, Multifrontal factors, int[] rowOrder, int[] columnOrder) {
        super(scaled, scaling, factors.lower.equals(factors.upper));
        this.lower = factors.lower;
        this.upper = factors.upper;
        this.rowOrder = rowOrder;
        this.columnOrder = columnOrder;
    }

    /** Factors the symmetric {@code matrix}, or returns null if it is not positive definite. */
    public static @Nullable DirectFactorization tryCholesky(String operation, HostCsr matrix) {
        DiagonalScaling scaling = DiagonalScaling.tryCreateSymmetric(matrix);
        if (scaling == null) {
            return null;
        }
        HostCsr scaled = scaling.scale(mirrorIfNeeded(matrix));
        SupernodeAnalysis analysis = new SupernodeAnalysis(operation, scaled.pattern());
        Multifrontal factors = allocateFactors(operation, scaled, analysis, true);
        return factors.factor()
                ? new DirectFactorization(scaled, scaling, factors, analysis.order, analysis.order)
                : null;
    }

    /** Factors the square {@code matrix}, and throws if a pivot is exactly zero. */
    public static DirectFactorization computeLu(String operation, HostCsr matrix) {
        DiagonalScaling scaling = DiagonalScaling.createGeneral(matrix);
        HostCsr scaled = scaling.scale(matrix);
        boolean hasLargeDiagonal =
                Arrays.stream(scaled.extractDiagonal()).allMatch(value -> Math.abs(value) >= MIN_UNMATCHED_DIAGONAL);
        int[] matchedRows = hasLargeDiagonal
                ? SparseArrays.createIdentity(matrix.pattern().rows())
                : DiagonalMatching.matchRows(operation, scaled);
        if (matchedRows == null) {
            throw createSingularError(operation, ": every permutation of its rows leaves a zero on the diagonal");
        }
        HostCsr permuted = hasLargeDiagonal ? scaled : permuteRows(scaled, matchedRows);
        SupernodeAnalysis analysis = new SupernodeAnalysis(operation, permuted.pattern());
        Multifrontal factors = allocateFactors(operation, permuted, analysis, false);
        if (!factors.factor()) {
            throw createSingularError(operation, "");
        }
        return new DirectFactorization(scaled, scaling, factors, permute(matchedRows, analysis.order), analysis.order);
    }

    /** The matrix's row at each elimination step. */
    public int[] computeRowPermutation() {
        return permute(rowOrder, lower.listPivots(rowOrder.length));
    }

    /** The matrix's column at each elimination step. */
    public int[] computeColumnPermutation() {
        return permute(columnOrder, upper.listPivots(rowOrder.length));
    }

    /** The factor L of the unscaled matrix. For LU its diagonal is 1. */
    public HostCsr extractLower(String operation) {
        int[] rows = computeRowPermutation();
        HostCsr factor = lower.toHostCsr(operation, rows.length);
        return unscale(
                factor,
                step -> 1 / scaling.rowScales[rows[step]],
                step -> isCholesky ? 1 : scaling.rowScales[rows[step]]);
    }

    /** The factor U of the unscaled matrix. */
    public HostCsr extractUpper(String operation) {
        int[] rows = computeRowPermutation();
        int[] columns = computeColumnPermutation();
        HostCsr factor = upper.toHostCsr(operation, rows.length).transpose();
        return unscale(
                factor, step -> 1 / scaling.rowScales[rows[step]], step -> 1 / scaling.columnScales[columns[step]]);
    }

    private static HostCsr unscale(HostCsr factor, IntToDoubleFunction rowScale, IntToDoubleFunction columnScale) {
        int size = factor.pattern().rows();
        return new DiagonalScaling(
                        IntStream.range(0, size).mapToDouble(rowScale).toArray(),
                        IntStream.range(0, size).mapToDouble(columnScale).toArray())
                .scale(factor);
    }

    private static Multifrontal allocateFactors(
            String operation, HostCsr matrix, SupernodeAnalysis analysis, boolean isCholesky) {
        try {
            return new Multifrontal(operation, matrix, analysis, isCholesky);
        } catch (QuadrilleException cause) {
            if (cause.code() != ErrorCode.OUT_OF_MEMORY) {
                throw cause;
            }
            long elementCount = (isCholesky ? 1 : 2) * analysis.panelElements
                    + analysis.maxFrontElements
                    + analysis.maxStackElements;
            throw SupernodeAnalysis.createMemoryError(operation, matrix.pattern(), "", elementCount);
        }
    }

    /** Cholesky needs a symmetric pattern, which a zero or a rounding error without a mirrored entry breaks. */
    private static HostCsr mirrorIfNeeded(HostCsr matrix) {
        CsrPattern pattern = matrix.pattern();
        if (pattern.getTransposition().pattern().equals(pattern)) {
            return matrix;
        }
        IntStream rows = Arrays.stream(pattern.computeRowIndices());
        int[] rowsThenColumns =
                IntStream.concat(rows, Arrays.stream(pattern.columnIndices())).toArray();
        int count = pattern.entryCount();
        int[] columnsThenRows = IntStream.range(0, 2 * count)
                .map(index -> rowsThenColumns[(index + count) % (2 * count)])
                .toArray();
        double[] halves = IntStream.range(0, 2 * count)
                .mapToDouble(index -> matrix.values()[index % count] / 2)
                .toArray();
        return new TripletAssembly(pattern.rows(), pattern.cols(), rowsThenColumns, columnsThenRows).assemble(halves);
    }

    private static HostCsr permuteRows(HostCsr matrix, int[] sourceRows) {
        CsrPattern pattern = matrix.pattern();
        int[] rows = permute(SparseArrays.invertPermutation(sourceRows), pattern.computeRowIndices());
        return new TripletAssembly(pattern.rows(), pattern.cols(), rows, pattern.columnIndices())
                .assemble(matrix.values());
    }

    @Override
    double[] substitute(double[] rightHandSide, boolean isTransposed) {
        int[] inputOrder = isTransposed ? columnOrder : rowOrder;
        int[] outputOrder = isTransposed ? rowOrder : columnOrder;
        double[] byLabel = SparseArrays.allocateDoubles(inputOrder.length);
        for (int label = 0; label < byLabel.length; label++) {
            byLabel[label] = rightHandSide[inputOrder[label]];
        }
        double[] intermediate = (isTransposed ? upper : lower).solveForward(byLabel);
        (isTransposed ? lower : upper).solveBackward(intermediate, byLabel);
        for (int label = 0; label < byLabel.length; label++) {
            intermediate[outputOrder[label]] = byLabel[label];
        }
        return intermediate;
    }

    private static int[] permute(int[] values, int[] indices) {
        return Arrays.stream(indices).map(index -> values[index]).toArray();
    }
}
