package dev.quadrille.autodiff;

import static dev.quadrille.matrix.MatrixInternals.captureNode;

import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;

/** VJP rules for gather and scatter, which are each other's transposes. */
final class GatherScatterVjp {
    private GatherScatterVjp() {}

    static Matrix computeGatherVjp(Tape.Entry entry, Matrix gradient) {
        Node source = entry.operands().getFirst();
        Matrix rows = clampIndices(entry.operand(1), source.rows());
        Node columns = entry.operands().get(2);
        boolean gathersWholeRows = rows.cols() == 1
                && columns.operation() instanceof Operation.Iota
                && columns.rows() == 1
                && columns.cols() == source.cols();
        if (gathersWholeRows) {
            return Matrix.of(Aggregates.scatterSum(captureNode(rows), captureNode(gradient), source.rows()));
        }
        return scatterAddFlat(
                source, rows.mul(source.cols()).add(clampIndices(entry.operand(2), source.cols())), gradient);
    }

    static Matrix computeScatterVjp(Tape.Entry entry, Matrix gradient) {
        Matrix rows = entry.operand(0);
        Node columns = Leaves.iota(captureNode(gradient).device(), 1, gradient.cols());
        Matrix gathered = Matrix.of(Views.gather("grad", captureNode(gradient), captureNode(rows), columns));
        return ChainRule.applyMask(rows.ge(0).and(rows.lt(gradient.rows())), gathered);
    }

    /**
     * Zeros with the shape of {@code template}, plus each of {@code values} at its row-major index in
     * {@code flatIndices}.
     */
    static Matrix scatterAddFlat(Node template, Matrix flatIndices, Matrix values) {
        Node sums = Aggregates.scatterSum(
                captureNode(flatIndices.flatten()), captureNode(values.flatten()), template.size());
        return Matrix.of(Views.reshape(sums, template.rows(), template.cols()));
    }

    static Matrix clampIndices(Matrix indices, long size) {
        // Without the clamp, the gradient of a gather within each row does not depend on the row count.
        boolean isInRange = captureNode(indices).operation() instanceof Operation.Iota && indices.size() <= size;
        return isInRange ? indices : indices.maximum(0).minimum(size - 1);
    }
}
