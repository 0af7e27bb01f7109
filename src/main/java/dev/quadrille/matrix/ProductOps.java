package dev.quadrille.matrix;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.getAxisNames;
import static dev.quadrille.matrix.MatrixInternals.isComposite;
import static dev.quadrille.matrix.complex.ComplexParts.isComplex;
import static dev.quadrille.matrix.complex.ComplexParts.mapParts;

import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.complex.ComplexArithmetic;
import dev.quadrille.matrix.names.AxisNames;
import dev.quadrille.matrix.names.NameOrderCheck;
import dev.quadrille.matrix.ops.Convolution;
import dev.quadrille.matrix.ops.Diagonals;
import dev.quadrille.matrix.ops.Statistics;
import dev.quadrille.matrix.ops.Vectors;
import dev.quadrille.matrix.tensor.BatchedMatmul;
import dev.quadrille.matrix.tensor.TensorLayoutOps;
import dev.quadrille.matrix.tensor.TensorWindow;

/** Matrix products, the transpose and convolution. */
public sealed interface ProductOps extends MatrixMetadata permits Matrix {
    /**
     * The matrix product over the last two axes; leading axes broadcast.
     * {@snippet :
     * matrix("1 2; 3 4").matmul(column(1, 1))
     * }
     *
     * @param other the right factor, with as many rows as this matrix has columns
     */
    default Matrix matmul(Matrix other) {
        if (isComposite(this) || isComposite(other)) {
            return ComplexArithmetic.applyBilinear(
                    (Matrix) this,
                    other,
                    (left, right) ->
                            left.ndim() + right.ndim() == 4 ? left.matmul(right) : BatchedMatmul.multiply(left, right));
        }

        if (AxisNames.of(this).isNone() && getAxisNames(other).isNone()) {
            return Matrix.of(Aggregates.matmul(captureNode(this), captureNode(other)));
        }
        NameOrderCheck.checkNotPermuted("matmul", "inner indices", columnNames(), other.rowNames());
        return Matrix.of(
                Aggregates.matmul(captureNode(this), captureNode(other)),
                new AxisNames(rowNames(), other.columnNames()));
    }

    /**
     * The transpose of the last two axes, which is a view and copies no data. It does not conjugate.
     * {@snippet :
     * matrix("1 2; 3 4").t()
     * }
     */
    default Matrix t() {
        if (isComposite(this)) {
            return mapParts(this, part -> part.ndim() == 2 ? part.t() : TensorLayoutOps.transpose(part));
        }

        return Matrix.of(Views.transpose(captureNode(this)), AxisNames.of(this).transposed());
    }

    /**
     * The inner product of two vectors of one length, each a row or a column, as 1 x 1.
     * {@snippet :
     * column(3, 1, 2).dot(column(1, 0, 1))
     * }
     *
     * @param other a vector of the same length
     */
    default Matrix dot(Matrix other) {
        if (isComplex(this) || isComplex(other)) {
            return ComplexArithmetic.applyBilinear((Matrix) this, other, Matrix::dot);
        }

        NameOrderCheck.checkOperands("dot", AxisNames.of(this), getAxisNames(other));
        return Matrix.of(Vectors.dot(captureNode(this), captureNode(other)));
    }

    /**
     * The sum of the main diagonal, as 1 x 1, or as 1 x 1 pages for a batch.
     * {@snippet :
     * matrix("1 2; 3 4").trace()
     * }
     */
    default Matrix trace() {
        if (isComplex(this)) {
            return mapParts(this, Matrix::trace);
        }
        if (ndim() > 2) {
            return ((Matrix) this).diag().sum(-2);
        }

        return Matrix.of(Statistics.sum(Diagonals.extract(captureNode(this), 0), ReductionAxes.ALL));
    }

    /**
     * The convolution with {@code kernel}, of this matrix's size, with zero padding.
     * {@snippet :
     * arange(9).reshape(3, 3).convolve(full(3, 3, 1.0 / 9), Edge.REFLECT)
     * }
     */
    default Matrix convolve(Matrix kernel) {
        return convolve(kernel, Edge.ZERO);
    }

    /**
     * The convolution with {@code kernel} under the boundary condition {@code edge}, of this matrix's size and centred
     * as in SciPy's {@code ndimage.convolve}.
     */
    default Matrix convolve(Matrix kernel, Edge edge) {
        if (isComposite(this) || isComposite(kernel)) {
            return ComplexArithmetic.applyBilinear(
                    (Matrix) this,
                    kernel,
                    (input, weights) -> input.ndim() + weights.ndim() == 4
                            ? input.convolve(weights, edge)
                            : TensorWindow.convolve(input, weights, edge));
        }

        return Matrix.of(Convolution.convolve(captureNode(this), captureNode(kernel), edge), AxisNames.of(this));
    }

    /** The conjugate transpose of the last two axes. */
    default Matrix h() {
        return t().conj();
    }
}
