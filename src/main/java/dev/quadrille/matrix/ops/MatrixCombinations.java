package dev.quadrille.matrix.ops;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.graph.Elementwise.select;
import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.matrix.MatrixInternals.getAxisNames;
import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.MatrixInternals.getPlanes;
import static dev.quadrille.matrix.MatrixInternals.isComposite;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static dev.quadrille.matrix.complex.ComplexParts.isComplex;
import static dev.quadrille.matrix.complex.ComplexParts.mapParts;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.ComplexArithmetic;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.indexing.IndexNodes;
import dev.quadrille.matrix.names.AxisNames;
import dev.quadrille.matrix.names.NameOrderCheck;
import dev.quadrille.matrix.tensor.TensorElementwise;
import dev.quadrille.matrix.tensor.TensorLayoutOps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The functions of several matrices: concatenation, selection by mask, outer products and covariance. */
public final class MatrixCombinations {
    /** The largest number of unnamed columns that are given their index as a name; above it, all names are dropped. */
    private static final long MAX_NUMBERED_COLUMNS = 100_000;

    private MatrixCombinations() {}

    public static Matrix where(Matrix mask, Matrix whenTrue, Matrix whenFalse) {
        if (isComposite(mask) || isComposite(whenTrue) || isComposite(whenFalse)) {
            Matrix condition = isComplex(mask) ? mask.ne(0) : mask;
            return ComplexParts.mapAllParts(
                    List.of(whenTrue, whenFalse), parts -> selectReal(condition, parts.get(0), parts.get(1)));
        }

        Node result = select(captureNode(mask), captureNode(whenTrue), captureNode(whenFalse));
        NameOrderCheck.checkOperands("where", getAxisNames(whenTrue), getAxisNames(whenFalse));
        NameOrderCheck.checkOperands(
                "where", getAxisNames(whenTrue).orElse(getAxisNames(whenFalse), result), getAxisNames(mask));
        return Matrix.of(
                result,
                getAxisNames(whenTrue).orElse(getAxisNames(whenFalse), result).orElse(getAxisNames(mask), result));
    }

    /** Selects between two scalars of {@code type}, passed as bits. */
    public static Matrix where(Matrix mask, DType type, long whenTrue, long whenFalse) {
        if (isComposite(mask)) {
            return isComplex(mask)
                    ? where(mask.ne(0), type, whenTrue, whenFalse)
                    : TensorElementwise.map(mask, plane -> where(plane, type, whenTrue, whenFalse));
        }

        Node maskNode = captureNode(mask);
        Node first = Leaves.scalar(maskNode.device(), type, 1, 1, whenTrue);
        Node second = Leaves.scalar(maskNode.device(), type, 1, 1, whenFalse);
        return Matrix.of(select(maskNode, first, second), getAxisNames(mask));
    }

    /**
     * Converts {@code number} to an operand of {@code where}, with the type that arithmetic with {@code matrix} would
     * give it.
     */
    public static Matrix createScalarOperand(Matrix matrix, double number) {
        return Matrix.of(
                Elementwise.createScalarOperand(peekNode(getPlanes(matrix).getFirst()), number));
    }

    /** As {@link #createScalarOperand(Matrix, double)}; the integer must fit the matrix's type. */
    public static Matrix createScalarOperand(Matrix matrix, long number) {
        DType type = matrix.dtype() == DType.BOOL ? DType.I64 : matrix.dtype().partType();
        return Matrix.of(Elementwise.createIntegerScalar("where", getDevice(matrix), type, number));
    }

    public static Matrix hstack(List<Matrix> pieces) {
        return concatenate("hstack", pieces, Axis.AXIS_1);
    }

    public static Matrix vstack(List<Matrix> pieces) {
        return concatenate("vstack", pieces, Axis.AXIS_0);
    }

    /** Concatenates {@code pieces} along an existing {@code axis}. */
    public static Matrix concat(int axis, List<Matrix> pieces) {
        if (pieces.stream().allMatch(piece -> piece.ndim() == 2)) {
            return concatenate("concat", pieces, Axis.fromNumber("concat", axis));
        }
        return ComplexParts.mapAllParts(pieces, parts -> TensorLayoutOps.concatenate("concat", parts, axis));
    }

    /** Joins {@code pieces}, which have one shape, along a new {@code axis}. */
    public static Matrix stack(int axis, List<Matrix> pieces) {
        if (pieces.isEmpty()) {
            return concatenate("stack", pieces, Axis.AXIS_0);
        }
        for (Matrix piece : pieces) {
            if (!Arrays.equals(piece.shape(), pieces.getFirst().shape())) {
                throw new QuadrilleException(
                        ErrorCode.SHAPE_MISMATCH,
                        "stack",
                        "shapes " + formatShape(pieces.getFirst()) + " and " + formatShape(piece)
                                + " differ; all must be equal");
            }
            NameOrderCheck.checkOperands("stack", getAxisNames(pieces.getFirst()), getAxisNames(piece));
        }
        return ComplexParts.mapAllParts(
                pieces,
                parts -> TensorLayoutOps.concatenate(
                        "stack",
                        parts.stream()
                                .map(part -> TensorLayoutOps.expandDims("stack", part, axis))
                                .toList(),
                        axis));
    }

    private static Matrix selectReal(Matrix mask, Matrix whenTrue, Matrix whenFalse) {
        return isComposite(mask) || isComposite(whenTrue) || isComposite(whenFalse)
                ? TensorElementwise.combine(
                        "where",
                        List.of(mask, whenTrue, whenFalse),
                        planes -> where(planes.get(0), planes.get(1), planes.get(2)))
                : where(mask, whenTrue, whenFalse);
    }

    public static Matrix outer(Matrix left, Matrix right) {
        if (isComplex(left) || isComplex(right)) {
            return ComplexArithmetic.applyBilinear(left, right, MatrixCombinations::outer);
        }

        return Matrix.of(apply(Op.MUL, Vectors.asColumn(captureNode(left)), Vectors.asRow(captureNode(right))));
    }

    public static Matrix kron(Matrix left, Matrix right) {
        if (isComplex(left) || isComplex(right)) {
            return ComplexArithmetic.applyBilinear(left, right, MatrixCombinations::kron);
        }

        return Matrix.of(LayoutTransforms.kronecker(captureNode(left), captureNode(right)));
    }

    public static Matrix diagMatrix(Matrix vector, long diagonal) {
        if (isComplex(vector)) {
            return mapParts(vector, part -> diagMatrix(part, diagonal));
        }

        return Matrix.of(Diagonals.build(captureNode(vector), diagonal));
    }

    public static Matrix cov(Matrix data) {
        return Matrix.of(
                Statistics.covariance(captureNode(data)), new AxisNames(data.columnNames(), data.columnNames()));
    }

    public static Matrix corr(Matrix data) {
        return Matrix.of(
                Statistics.correlation(captureNode(data)), new AxisNames(data.columnNames(), data.columnNames()));
    }

    private static Matrix concatenate(String operation, List<Matrix> pieces, Axis axis) {
        if (pieces.stream().anyMatch(ComplexParts::isComplex)) {
            return ComplexParts.mapAllParts(pieces, parts -> concatenate(operation, parts, axis));
        }

        List<Node> nodes = new ArrayList<>(pieces.size());
        pieces.forEach(piece -> nodes.add(captureNode(piece)));
        Node result = LayoutTransforms.concatenate(operation, nodes, axis);
        NameOrderCheck.checkConcatenation(operation, pieces, axis == Axis.AXIS_0 ? Axis.AXIS_1 : Axis.AXIS_0);
        AxisNames shared = AxisNames.NONE;
        for (Matrix piece : pieces) {
            shared = shared.orElse(getAxisNames(piece), result);
        }
        return Matrix.of(result, shared.withNames(axis, concatenateNames(pieces, axis)));
    }

    /**
     * If any column is named, unnamed columns are named by their index. Row names are kept only if every row has one.
     */
    private static List<String> concatenateNames(List<Matrix> pieces, Axis axis) {
        long namedCount = 0;
        long totalCount = 0;
        for (Matrix piece : pieces) {
            namedCount += getAxisNames(piece).getNames(axis).size();
            totalCount += IndexNodes.getAxisSize(peekNode(piece), axis);
        }
        if (namedCount == 0 || totalCount - namedCount > (axis == Axis.AXIS_0 ? 0 : MAX_NUMBERED_COLUMNS)) {
            return List.of();
        }
        List<String> names = new ArrayList<>();
        for (Matrix piece : pieces) {
            List<String> pieceNames = getAxisNames(piece).getNames(axis);
            for (int index = 0; index < IndexNodes.getAxisSize(peekNode(piece), axis); index++) {
                names.add(pieceNames.isEmpty() ? Integer.toString(names.size()) : pieceNames.get(index));
            }
        }
        return List.copyOf(names);
    }
}
