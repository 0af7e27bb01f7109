package dev.quadrille.matrix;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.complex.ComplexParts.isComplex;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.matrix.names.AxisNames;
import dev.quadrille.matrix.ops.ExtremumReductions;
import dev.quadrille.matrix.ops.MaskSelection;
import dev.quadrille.matrix.ops.RowGroups;

/** Searching, counting and grouping. Labels are non-negative integers, in a vector of any type. */
public sealed interface GroupingOps extends MatrixMetadata permits Matrix {
    /**
     * The distinct values as an ascending column, with at most one NaN.
     * {@snippet :
     * column(2, 1, 2).unique()
     * }
     */
    default Matrix unique() {
        if (ndim() > 2) {
            return ((Matrix) this).flatten().unique();
        }

        return Matrix.of(
                MaskSelection.unique(captureNode(this)),
                cols() == 1 ? AxisNames.of(this).withoutNames(Axis.AXIS_0) : AxisNames.NONE);
    }

    /**
     * A column whose row k counts the labels in this vector that are k.
     * {@snippet :
     * column(0, 2, 2).bincount()
     * }
     */
    default Matrix bincount() {
        return Matrix.of(RowGroups.of("bincount", captureNode(this)).countRows());
    }

    /**
     * As {@link #bincount()}, for a known number of classes.
     *
     * @param classes the number of distinct labels, which run from 0 to {@code classes - 1}
     */
    default Matrix bincount(long classes) {
        return Matrix.of(RowGroups.of("bincount", captureNode(this), classes).countRows());
    }

    /**
     * The row and column indices of the nonzero elements, as n x 2.
     * {@snippet :
     * matrix("1 2; 3 4").gt(2).find()
     * }
     */
    default Matrix find() {
        return Matrix.of(MaskSelection.find(captureNode(this)));
    }

    /**
     * Row k is the sum of the rows whose label is k.
     * {@snippet :
     * column(10, 20, 30).groupSum(column(0, 1, 0))
     * }
     *
     * @param labels an integer label for each row
     */
    default Matrix groupSum(Matrix labels) {
        return wrapGroupResult(RowGroups.of("groupSum", captureNode(labels)).computeSums(captureNode(this)));
    }

    /**
     * Row k is the sum of the rows whose label is k, for a known number of classes.
     *
     * @param classes the number of distinct labels, which run from 0 to {@code classes - 1}
     */
    default Matrix groupSum(Matrix labels, long classes) {
        return wrapGroupResult(
                RowGroups.of("groupSum", captureNode(labels), classes).computeSums(captureNode(this)));
    }

    /**
     * Row k is the mean of the rows whose label is k, or NaN if there are none.
     * {@snippet :
     * column(10, 20, 30).groupMean(column(0, 1, 0))
     * }
     *
     * @param labels an integer label for each row
     */
    default Matrix groupMean(Matrix labels) {
        return wrapGroupResult(RowGroups.of("groupMean", captureNode(labels)).computeMeans(captureNode(this)));
    }

    /**
     * Row k is the mean of the rows whose label is k, for a known number of classes.
     *
     * @param classes the number of distinct labels, which run from 0 to {@code classes - 1}
     */
    default Matrix groupMean(Matrix labels, long classes) {
        return wrapGroupResult(
                RowGroups.of("groupMean", captureNode(labels), classes).computeMeans(captureNode(this)));
    }

    /**
     * The rows that have no NaN.
     * {@snippet :
     * matrix("1 NaN; 3 4").dropNaN()
     * }
     */
    default Matrix dropNaN() {
        if (isComplex(this) && ndim() == 2) {
            return ((Matrix) this).filterRows(((Matrix) this).isNaN().any(1).not());
        }

        Node incomplete = ExtremumReductions.any(apply(Op.IS_NAN, captureNode(this)), ReductionAxes.EACH_ROW);
        return MaskSelection.filterAlongAxis("dropNaN", this, apply(Op.NOT, incomplete), Axis.AXIS_0);
    }

    private Matrix wrapGroupResult(Node result) {
        return Matrix.of(result, AxisNames.of(this).withoutNames(Axis.AXIS_0));
    }
}
