package dev.quadrille.linalg;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.matrix.MatrixInternals.getDevice;

import dev.quadrille.device.cpu.blas.Lapack;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The routine and operands of a solver call. The operands are all {@code F32} or all {@code F64}, and on one device.
 *
 * @param operands the matrix, followed by the right-hand sides if there are any
 * @param cursor for one page of a batch, the source of its elements; {@code operands} then give only the shapes and types
 */
record LinalgProblem(
        LinalgRoutine routine,
        List<Node> operands,
        @Nullable PageCursor cursor) {
    LinalgProblem(LinalgRoutine routine, List<Node> operands) {
        this(routine, operands, null);
    }

    static LinalgProblem of(LinalgRoutine routine, Matrix... operands) {
        for (Matrix operand : operands) {
            Lapack.checkSize(routine.label(), operand.rows(), operand.cols());
        }
        LinalgProblem problem = new LinalgProblem(routine, convertOperands(operands));
        if (operands.length > 1) {
            requireRows(routine.label(), operands[0].rows(), operands[1]);
        }
        return problem;
    }

    /** The nodes of {@code operands} in the type and on the device of the result. */
    static List<Node> convertOperands(Matrix... operands) {
        DType type = getResultType(operands);
        DeviceHandle firstDevice = getDevice(operands[0]);
        DeviceHandle device = type == DType.F32 || firstDevice.supportsF64()
                ? firstDevice
                : Session.current().device("cpu");
        Node[] nodes = new Node[operands.length];
        for (int index = 0; index < nodes.length; index++) {
            nodes[index] = Elementwise.cast(Elementwise.transfer(captureNode(operands[index]), device), type);
        }
        return List.of(nodes);
    }

    /** {@code F32} if every operand is {@code F32} or {@code F16}, otherwise {@code F64}. */
    static DType getResultType(Matrix... operands) {
        for (Matrix operand : operands) {
            if (operand.dtype() != DType.F32 && operand.dtype() != DType.F16) {
                return DType.F64;
            }
        }
        return DType.F32;
    }

    /** Checks that {@code rightHandSides} has {@code equationCount} rows. */
    static void requireRows(String name, long equationCount, Matrix rightHandSides) {
        if (rightHandSides.rows() != equationCount) {
            String hint = rightHandSides.cols() == equationCount
                    ? "transpose it with t()"
                    : "it must have one row per equation";
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    name,
                    "there are " + equationCount + " equations but the right-hand side is "
                            + formatShape(rightHandSides) + "; " + hint);
        }
    }

    /** This problem with a second operand of any shape. */
    LinalgProblem withRightHandSides(Matrix sides) {
        Lapack.checkSize(name(), sides.rows(), sides.cols());
        Node node = Elementwise.cast(Elementwise.transfer(captureNode(sides), matrix().device()), type());
        return new LinalgProblem(routine, List.of(matrix(), node));
    }

    String name() {
        return routine.label();
    }

    Node matrix() {
        return operands.getFirst();
    }

    Node rightHandSides() {
        return operands.get(1);
    }

    DType type() {
        return matrix().dtype();
    }

    LinalgProblem requireSquare() {
        return requireSquare("it must be square");
    }

    LinalgProblem requireSquare(String hint) {
        if (matrix().rows() != matrix().cols()) {
            throw createError(ErrorCode.SHAPE_MISMATCH, "the matrix is " + matrix().formatShape() + "; " + hint);
        }
        return this;
    }

    /** Checks the lower size limit of routines that compute singular vectors or eigenvectors. */
    LinalgProblem requireSpectralSize() {
        Lapack.checkSpectralSize(name(), matrix().rows(), matrix().cols());
        return this;
    }

    QuadrilleException createError(ErrorCode code, String detail) {
        return new QuadrilleException(code, name(), detail);
    }
}
