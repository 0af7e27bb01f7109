package dev.quadrille.matrix.ops;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.graph.Elementwise.cast;
import static dev.quadrille.matrix.MatrixInternals.getDevice;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.tensor.Shapes;
import dev.quadrille.session.Session;
import java.util.List;

/** NumPy's {@code allclose}, with its default tolerances. */
public final class ToleranceCheck {
    public static final double DEFAULT_RELATIVE_TOLERANCE = 1e-5;
    public static final double DEFAULT_ABSOLUTE_TOLERANCE = 1e-8;

    private ToleranceCheck() {}

    public static boolean areAllClose(Node input, Node reference, double relative, double absolute) {
        Node actual = F64Fallback.widen(input);
        Node target = cast(Elementwise.transfer(reference, actual.device()), DType.F64);
        Node equal = Elementwise.broadcast("allClose", DType.BOOL, new Operation.Apply(Op.EQ), List.of(actual, target));
        Node distance = apply(Op.ABS, apply(Op.SUB, actual, target));
        Node scaled = apply(Op.MUL, apply(Op.ABS, target), Elementwise.createScalarOperand(target, relative));
        Node withinTolerance =
                apply(Op.LE, distance, apply(Op.ADD, scaled, Elementwise.createScalarOperand(target, absolute)));
        Node close = apply(Op.OR, equal, apply(Op.AND, withinTolerance, apply(Op.IS_FINITE, target)));
        return Session.current().hostAccess().readElement(ExtremumReductions.all(close, ReductionAxes.ALL), 0) != 0;
    }

    /** The same test for matrices of any shape and type, where the distance of complex values is {@code abs(a - b)}. */
    public static boolean areAllClose(Matrix input, Matrix reference, double relative, double absolute) {
        Shapes.broadcast("allClose", input.shape(), reference.shape());
        Matrix actual = (getDevice(input).supportsF64() ? input : input.on("cpu"))
                .to(input.dtype().promote(DType.F64));
        Matrix target = reference.on(actual.device()).to(reference.dtype().promote(DType.F64));
        return testCloseness(actual, target, relative, absolute).all().getLong(0) != 0;
    }

    /** True where {@code actual} is within the tolerances of {@code reference}, in the precision of their difference. */
    public static Matrix testCloseness(Matrix actual, Matrix reference, double relative, double absolute) {
        DType type = actual.dtype().promote(reference.dtype());
        Matrix target = type.isFloating() || type.isComplex() ? reference : reference.to(DType.F64);
        Matrix isNear = actual.sub(target).abs().le(target.abs().mul(relative).add(absolute));
        return actual.eq(target).or(isNear.and(target.isFinite()));
    }
}
