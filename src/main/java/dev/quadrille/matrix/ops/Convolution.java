package dev.quadrille.matrix.ops;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.graph.Elementwise.cast;

import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.graph.StridedRegion;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.indexing.AxisSlice;
import dev.quadrille.matrix.indexing.BlockSelection;
import dev.quadrille.matrix.indexing.IndexNodes;
import java.util.List;

/** {@code out[i, j] = sum of kernel[a, b] * in[i + rows / 2 - a, j + cols / 2 - b]}, with the kernel's rows and cols. */
public final class Convolution {
    /**
     * A kernel of up to this many weights is unrolled into shifted loads; a larger one would generate too much code.
     */
    private static final long MAX_UNROLLED_WEIGHTS = 25;

    /** A column reduction of up to this many rows needs no partial sums. */
    private static final long MAX_UNSPLIT_WEIGHTS = 128;

    /** The partial sums of a taller one take a fifth of a byte for each term. */
    private static final double MAX_SPLIT_TERMS = 2e9;

    /** Computing this many times the needed elements is still faster than gathering. */
    private static final long MAX_PITCH_RATIO = 4;

    private Convolution() {}

    public static Node convolve(Node input, Node kernel, Edge edge) {
        if (kernel.size() == 0) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT, "convolve", "kernel is empty: its shape is " + kernel.formatShape());
        }
        DType type = input.dtype().promote(kernel.dtype());
        if (input.size() == 0) {
            return cast(input, type);
        }
        DType computeType = type == DType.F16 ? DType.F32 : type;
        Node source = cast(input, computeType);
        Node weights = cast(Elementwise.transfer(kernel, input.device()), computeType);
        return cast(
                kernel.size() <= MAX_UNROLLED_WEIGHTS
                        ? convolveUnrolled(source, weights, edge)
                        : convolveByReduction(source, weights, edge),
                type);
    }

    private static Node convolveUnrolled(Node input, Node weights, Edge edge) {
        Node total = computeTerm(input, weights, edge, 0);
        for (long index = 1; index < weights.size(); index++) {
            total = apply(Op.ADD, total, computeTerm(input, weights, edge, index));
        }
        return total;
    }

    private static Node computeTerm(Node input, Node weights, Edge edge, long index) {
        long row = index / weights.cols();
        long column = index % weights.cols();
        Node shifted = PaddedWindow.forShift(input, row - weights.rows() / 2, column - weights.cols() / 2)
                .extend(edge);
        return apply(
                Op.MUL, shifted, new BlockSelection(AxisSlice.single(row), AxisSlice.single(column)).select(weights));
    }

    /**
     * A sum over a fused im2col matrix, whose elements are gathered from the flattened, padded input at the sum of an
     * element's and a weight's offset. Where the offsets along a row are consecutive, the gather is a plain load.
     */
    private static Node convolveByReduction(Node input, Node weights, Edge edge) {
        Node padded = flattenPadded(input, weights, edge);
        long pitch = input.cols() + weights.cols() - 1;
        // Computing the padding columns too makes the elements' offsets consecutive.
        long cols = pitch <= MAX_PITCH_RATIO * input.cols() ? pitch : input.cols();
        Node elementOffsets = listOffsets(input.device(), input.rows(), cols, pitch);
        Node weightOffsets = listOffsets(input.device(), weights.rows(), weights.cols(), pitch);
        Node flipped = new BlockSelection(AxisSlice.reversed(weights.size()), AxisSlice.full(1))
                .select(Vectors.asColumn(weights));
        boolean hasRowPerWeight = weights.size() <= MAX_UNSPLIT_WEIGHTS
                || (weights.rows() > 1
                        && pitch > 1
                        && (double) weights.size() * elementOffsets.size() <= MAX_SPLIT_TERMS);
        Node offsets = hasRowPerWeight
                ? apply(Op.ADD, Vectors.asRow(elementOffsets), Vectors.asColumn(weightOffsets))
                : apply(Op.ADD, Vectors.asColumn(elementOffsets), Vectors.asRow(weightOffsets));
        Node terms = apply(
                Op.MUL,
                Views.gather("convolve", padded, IndexNodes.constant(input, 0), offsets),
                hasRowPerWeight ? flipped : Vectors.asRow(flipped));
        ReductionAxes axes = hasRowPerWeight ? ReductionAxes.EACH_COLUMN : ReductionAxes.EACH_ROW;
        // F64 terms are added as those of a matrix product are; compensation would take three times as long.
        Node sums = terms.dtype() == DType.F64
                ? Aggregates.reduce("convolve", Reduction.DOT, axes, terms)
                : Statistics.sum(terms, axes);
        return new BlockSelection(AxisSlice.full(input.rows()), AxisSlice.full(input.cols()))
                .select(Views.reshape(sums, input.rows(), cols));
    }

    /** Returns one row. The last padding columns read up to a row of zeros past the padded input. */
    private static Node flattenPadded(Node input, Node weights, Edge edge) {
        long height = weights.rows();
        long width = weights.cols();
        Node padded = PaddedWindow.forPadding(input, (height - 1) / 2, height / 2, (width - 1) / 2, width / 2)
                .extend(edge);
        Node zeros = Leaves.constant(input.device(), input.dtype(), 1, padded.cols(), 0);
        return Vectors.asRow(LayoutTransforms.concatenate("convolve", List.of(padded, zeros), Axis.AXIS_0));
    }

    /** The flat indices of the first {@code rows x cols} elements of a matrix with {@code pitch} columns. */
    private static Node listOffsets(DeviceHandle device, long rows, long cols, long pitch) {
        if (rows == 1 || cols == pitch) {
            return Leaves.iota(device, rows * cols, 1);
        }
        // An insertion is always materialized, so that reading an offset needs no division.
        Node block =
                new BlockSelection(AxisSlice.full(rows), AxisSlice.full(cols)).select(Leaves.iota(device, rows, pitch));
        return Views.insertSlices(DType.I64, rows, cols, List.of(block), List.of(StridedRegion.ofBlock(0, 0, cols)));
    }
}
