package dev.quadrille.sparse.csr;

import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.MemoryScope;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.graph.SparseOperand;
import dev.quadrille.graph.Views;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A pattern, and a column of {@code F32} or {@code F64} with the value of each entry. */
public final class CsrMatrix implements SparseOperand {
    private final CsrPattern pattern;
    private final Node values;

    // Caches, which threads may race to fill with equal values.
    private volatile @Nullable CsrMatrix transposed;
    private volatile @Nullable List<CsrMatrix> splitFactors;
    private volatile @Nullable Node tiledValues;

    /** Reordering the values costs about one product, so a matrix that is multiplied only once stays in CSR order. */
    private volatile boolean wasMultiplied;

    public CsrMatrix(CsrPattern pattern, Node values) {
        this.pattern = pattern;
        this.values = values;
    }

    /** {@code F32} for {@code F16} and {@code F32}, otherwise {@code F64}. */
    public static DType getValueType(DType type) {
        return type == DType.F16 || type == DType.F32 ? DType.F32 : DType.F64;
    }

    /** Returns the matrix with the value 1 at each position of {@code pattern}, in the type and device of {@code template}. */
    static CsrMatrix createOnes(CsrPattern pattern, Node template) {
        DType type = template.dtype();
        return new CsrMatrix(
                pattern, Leaves.constant(template.device(), type, pattern.entryCount(), 1, type.bitsOf(1.0)));
    }

    /** Returns the elements of the column {@code values} at {@code indices}. */
    static Node gatherValues(Node values, int[] indices) {
        Node indexNode = SparseArrays.toNode(indices, values.device());
        return Views.gather("sparse", values, indexNode, Leaves.constant(values.device(), DType.I64, 1, 1, 0));
    }

    public CsrPattern pattern() {
        return pattern;
    }

    public Node values() {
        return values;
    }

    public CsrMatrix withValues(Node newValues) {
        return newValues.equals(values) ? this : new CsrMatrix(pattern, newValues);
    }

    /** The {@code I32} column with the row of each entry. */
    public Node getRowIndices() {
        return pattern.getDeviceCopy(values.device()).getRowIndices();
    }

    /** The {@code I32} column with the column of each entry. */
    public Node getColumnIndices() {
        return pattern.getDeviceCopy(values.device()).getColumnIndices();
    }

    /** Cached, because loops and gradients transpose the same matrix in every step. */
    public CsrMatrix transpose() {
        CsrMatrix result = transposed;
        if (result == null || !isInOpenScope(result.values)) {
            CsrPattern.Transposition transposition = pattern.getTransposition();
            result = new CsrMatrix(transposition.pattern(), gatherValues(values, transposition.sourceEntries()));
            result.transposed = this;
            transposed = result;
        }
        return result;
    }

    /** The lazy product with {@code dense}, which has one row for each column of this matrix. */
    public Node multiply(Node dense) {
        DType type = getValueType(values.dtype().promote(dense.dtype()));
        if (pattern.entryCount() == 0 || dense.size() == 0) {
            return Leaves.constant(values.device(), type, pattern.rows(), dense.cols(), 0);
        }
        Node operand = Elementwise.cast(Elementwise.transfer(dense, values.device()), type);
        if (pattern.getMaxRowLength() <= DevicePattern.getMaxRowLength(values)) {
            return withValues(Elementwise.cast(values, type)).multiplyUnsplit(operand);
        }
        List<CsrMatrix> factors = splitFactors;
        if (factors == null || !isInOpenScope(factors.getFirst().values)) {
            RowSplit split = pattern.getRowSplit();
            factors = List.of(createOnes(split.sums(), values), new CsrMatrix(split.segments(), values));
            splitFactors = factors;
        }
        return factors.getFirst().multiply(factors.getLast().multiply(operand));
    }

    @Override
    public Node multiplyTransposed(Node dense) {
        return transpose().multiply(dense);
    }

    @Override
    public Node sampleProduct(Node left, Node right) {
        Node columns = Leaves.iota(values.device(), 1, left.cols());
        Node terms = Elementwise.apply(
                Op.ZERO_SAFE_MUL,
                Views.gather("grad", left, getRowIndices(), columns),
                Views.gather("grad", right, getColumnIndices(), columns));
        return left.cols() == 1 ? terms : Aggregates.reduce("grad", Reduction.SUM, ReductionAxes.EACH_ROW, terms);
    }

    /** Evaluates the values and copies them to the host. */
    public HostCsr toHost() {
        return new HostCsr(pattern, SparseArrays.readDoubles(values));
    }

    /** Omits the data, because a node's description includes its operation. */
    @Override
    public String toString() {
        return pattern.formatShape() + " CSR";
    }

    private Node multiplyUnsplit(Node dense) {
        DevicePattern devicePattern = pattern.getDeviceCopy(values.device());
        TiledPattern tiles = dense.cols() == 1 && wasMultiplied ? devicePattern.findTiles() : null;
        wasMultiplied = true;
        if (tiles == null) {
            return devicePattern.multiply(this, dense);
        }
        Node reordered = tiledValues;
        if (reordered == null || !isInOpenScope(reordered)) {
            reordered = tiles.reorder(values);
            tiledValues = reordered;
        }
        return tiles.multiply(this, reordered, dense);
    }

    private static boolean isInOpenScope(Node node) {
        return node.scope().findCommonAncestor(MemoryScope.current()).equals(node.scope());
    }
}
