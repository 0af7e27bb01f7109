package dev.quadrille.matrix.complex;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.findComposite;
import static dev.quadrille.matrix.MatrixInternals.getAxisNames;
import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.MatrixInternals.mapPlanes;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static dev.quadrille.matrix.MatrixInternals.wrapComposite;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.matrix.MatrixMetadata;
import dev.quadrille.matrix.names.AxisNames;
import dev.quadrille.matrix.names.NameOrderCheck;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.matrix.state.CompositeValue;
import dev.quadrille.matrix.tensor.Shapes;
import dev.quadrille.matrix.tensor.TensorLayoutOps;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The parts of a complex matrix: two real matrices of one shape, device and type, which is {@code F32} or {@code F64}.
 *
 * @param isLiteral whether it was made from Java numbers, which never widen the type of the other operand
 */
public record ComplexParts(Matrix real, Matrix imag, boolean isLiteral) implements CompositeValue {
    /** Whether {@code matrix} has complex elements. */
    public static boolean isComplex(MatrixMetadata matrix) {
        return findComposite(matrix) instanceof ComplexParts;
    }

    /** Creates the matrix that owns {@code real} and {@code imag}; no other matrix may use these objects. */
    public static Matrix wrap(Matrix real, Matrix imag) {
        return wrapComposite(new ComplexParts(real, imag, false), getAxisNames(real));
    }

    /** The parts of {@code matrix}, which must not be put in a result. A real matrix has an imaginary part of 0. */
    public static ComplexParts of(Matrix matrix) {
        if (findComposite(matrix) instanceof ComplexParts parts) {
            return parts;
        }
        return of(matrix, getComplexType(matrix.dtype()));
    }

    /** As {@link #of(Matrix)}, converted to the parts of the complex {@code type}. */
    public static ComplexParts of(Matrix matrix, DType type) {
        DType partType = type.partType();
        if (findComposite(matrix) instanceof ComplexParts parts) {
            return matrix.dtype() == type
                    ? parts
                    : new ComplexParts(parts.real.to(partType), parts.imag.to(partType), false);
        }
        Matrix real = matrix.dtype() == partType ? matrix : matrix.to(partType);
        return new ComplexParts(real, createZerosLike(real), false);
    }

    /** {@code real + i imag}, where both are real and broadcast together. */
    public static Matrix combine(Matrix real, Matrix imag) {
        if (isComplex(real) || isComplex(imag)) {
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED,
                    "complex",
                    "real is " + real.dtype() + " and imaginary is " + imag.dtype() + ", but both must be real");
        }
        NameOrderCheck.checkOperands("complex", getAxisNames(real), getAxisNames(imag));
        long[] shape = Shapes.broadcast("complex", real.shape(), imag.shape());
        DType type = getComplexType(real.dtype().promote(imag.dtype())).partType();
        Matrix moved = mapPlanes(imag, plane -> Matrix.of(Elementwise.transfer(captureNode(plane), getDevice(real))));
        return wrap(broadcastPart(real.to(type), shape), broadcastPart(moved.to(type), shape));
    }

    /** The 1 x 1 {@code C128} matrix of two Java numbers. */
    public static Matrix createLiteral(double real, double imag) {
        return markLiteral(wrap(MatrixFactory.full(1, 1, real, DType.F64), MatrixFactory.full(1, 1, imag, DType.F64)));
    }

    /** Whether {@code matrix} was computed only from Java numbers, at least one of them complex. */
    public static boolean isLiteral(Matrix matrix) {
        return findComposite(matrix) instanceof ComplexParts parts && parts.isLiteral;
    }

    /** The real and the imaginary part of a complex {@code matrix}, or a real one itself. They must not be modified. */
    public static List<Matrix> listParts(Matrix matrix) {
        return findComposite(matrix) instanceof ComplexParts parts ? List.of(parts.real, parts.imag) : List.of(matrix);
    }

    /** Applies {@code function}, which returns a new matrix, to each part of {@code matrix}, or to a real one itself. */
    public static Matrix mapParts(MatrixMetadata matrix, UnaryOperator<Matrix> function) {
        return findComposite(matrix) instanceof ComplexParts parts
                ? wrap(function.apply(parts.real), function.apply(parts.imag))
                : function.apply((Matrix) matrix);
    }

    /** Applies {@code function} to the real parts and to the imaginary parts of {@code operands}, in one type. */
    public static Matrix mapAllParts(List<Matrix> operands, Function<List<Matrix>, Matrix> function) {
        if (operands.stream().noneMatch(ComplexParts::isComplex)) {
            return function.apply(operands);
        }
        DType type = promote(operands);
        List<ComplexParts> parts = operands.stream().map(each -> of(each, type)).toList();
        return wrap(
                function.apply(parts.stream().map(ComplexParts::real).toList()),
                function.apply(parts.stream().map(ComplexParts::imag).toList()));
    }

    /** The complex type of a result. A literal counts only if no other operand does. */
    public static DType promote(List<Matrix> operands) {
        return operands.stream()
                .filter(operand -> !isLiteral(operand))
                .map(Matrix::dtype)
                .reduce(DType::promote)
                .map(ComplexParts::getComplexType)
                .orElse(DType.C128);
    }

    /** {@code C64} for {@code F16}, {@code F32} and itself, and otherwise {@code C128}. */
    public static DType getComplexType(DType type) {
        return type == DType.F16 || type.partType() == DType.F32 ? DType.C64 : DType.C128;
    }

    /** Converts {@code matrix} to {@code type}, where at least one of the two is complex. */
    public static Matrix convert(Matrix matrix, DType type) {
        if (type.isComplex()) {
            ComplexParts parts = of(matrix, type);
            return wrap(parts.real.to(type.partType()), parts.imag.to(type.partType()));
        }
        if (type == DType.BOOL) {
            return matrix.ne(0);
        }
        throw new QuadrilleException(
                ErrorCode.UNSUPPORTED,
                "to",
                "converting " + matrix.dtype() + " to " + type
                        + " would discard the imaginary part; take real() or abs() first");
    }

    /** Zeros with the shape, type, device and names of the real matrix {@code template}. */
    public static Matrix createZerosLike(Matrix template) {
        return mapPlanes(template, plane -> {
            Node node = peekNode(plane);
            return Matrix.of(
                    Leaves.constant(node.device(), node.dtype(), node.rows(), node.cols(), 0), getAxisNames(plane));
        });
    }

    /** An equal matrix that gradients treat as a separate variable. */
    public static Matrix createAlias(Matrix matrix) {
        return mapPlanes(matrix, plane -> {
            Node node = captureNode(plane);
            return Matrix.of(Views.reshape(node, node.rows(), node.cols()), getAxisNames(plane));
        });
    }

    /** Marks the new complex matrix {@code result} as a literal. */
    static Matrix markLiteral(Matrix result) {
        return findComposite(result) instanceof ComplexParts parts
                ? wrapComposite(new ComplexParts(parts.real, parts.imag, true), AxisNames.NONE)
                : result;
    }

    private static Matrix broadcastPart(Matrix part, long[] shape) {
        return Arrays.equals(part.shape(), shape)
                ? createAlias(part)
                : TensorLayoutOps.broadcastTo("complex", part, shape);
    }

    @Override
    public long[] getShape() {
        return real.shape();
    }

    @Override
    public DType getType() {
        return getComplexType(real.dtype());
    }

    @Override
    public List<Matrix> getPlanes() {
        return List.of(
                MatrixInternals.getPlanes(real).getFirst(),
                MatrixInternals.getPlanes(imag).getFirst());
    }

    @Override
    public Matrix transformPlanes(UnaryOperator<Matrix> function) {
        return wrap(mapPlanes(real, function), mapPlanes(imag, function));
    }
}
