package dev.quadrille.graph;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;

/** Builds element-wise nodes: promotion, broadcasting, and the guards that integer operations need. */
public final class Elementwise {
    private static final Operation CAST = new Operation.Cast();

    /** One instance per {@link Op}, so that the plan cache compares them by identity. */
    private static final Operation[] APPLY_OPERATIONS =
            Arrays.stream(Op.values()).map(Operation.Apply::new).toArray(Operation[]::new);

    private Elementwise() {}

    public static Node apply(Op op, Node operand) {
        Node converted = cast(operand, resolveOperandType(op, operand.dtype()));
        DType type = op.typeRule().resultType(converted.dtype());
        return converted.derive(type, operand.rows(), operand.cols(), APPLY_OPERATIONS[op.ordinal()]);
    }

    /** Applies a binary operation with promotion and broadcasting. The result is on the device of {@code left}. */
    public static Node apply(Op op, Node left, Node right) {
        DType promoted = left.dtype().promote(right.dtype());
        if (op.typeRule() == TypeRule.PREDICATE
                && promoted.isFloating()
                && left.dtype().isInteger()
                && right.dtype().isInteger()) {
            return compareMixedSigns(op, left, right);
        }
        DType type = resolveOperandType(op, promoted);
        Node first = cast(left, type);
        Node second = cast(transfer(right, left.device()), type);
        if (areIncompatible(left.rows(), right.rows()) || areIncompatible(left.cols(), right.cols())) {
            throw createBroadcastError(op.label(), left.rows(), left.cols(), right);
        }
        Node result = new Node(
                left.device(),
                op.typeRule().resultType(type),
                left.rows() == 1 ? right.rows() : left.rows(),
                left.cols() == 1 ? right.cols() : left.cols(),
                APPLY_OPERATIONS[op.ordinal()],
                first,
                second);
        return type.isFloating() ? result : guardInteger(op, result, second);
    }

    /** Applies {@code op} to {@code operands} that already have one floating type and one device. */
    public static Node applyAll(Op op, Node... operands) {
        return broadcast(op.label(), operands[0].dtype(), APPLY_OPERATIONS[op.ordinal()], List.of(operands));
    }

    /**
     * Converts {@code value} to a scalar operand for {@code peer}. It has the type of a floating {@code peer}, and is
     * otherwise {@code F64}.
     */
    public static Node createScalarOperand(Node peer, double value) {
        DType type = peer.dtype().isFloating() ? peer.dtype() : DType.F64;
        return Leaves.scalar(peer.device(), type, 1, 1, type.bitsOf(value));
    }

    /** Converts {@code value} to a scalar operand for {@code peer}, in the operand type of {@code op}. */
    public static Node createScalarOperand(Op op, Node peer, long value) {
        DType peerType = peer.dtype() == DType.BOOL ? DType.I64 : peer.dtype();
        DType type = op.typeRule() == TypeRule.PREDICATE && !peerType.canRepresent(value)
                ? DType.I64
                : resolveOperandType(op, peerType);
        return createIntegerScalar(op.label(), peer.device(), type, value);
    }

    /** Converts {@code value} to a 1 x 1 node. Throws if {@code type} cannot represent it. */
    public static Node createIntegerScalar(String operation, DeviceHandle device, DType type, long value) {
        return Leaves.scalar(device, type, 1, 1, toBitsChecked(operation, type, value));
    }

    /** Converts {@code value} to the bits of an element. Throws if {@code type} cannot represent it. */
    public static long toBitsChecked(String operation, DType type, long value) {
        if (!type.canRepresent(value)) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    value + " does not fit " + type + "; widen the matrix first, as with to(DType.I64)");
        }
        return type.bitsOf(value);
    }

    public static Node cast(Node operand, DType type) {
        return operand.dtype() == type ? operand : operand.derive(type, operand.rows(), operand.cols(), CAST);
    }

    /**
     * Selects element-wise; a numeric {@code mask} is true where it is nonzero. The result is on the device of
     * {@code mask}.
     */
    public static Node select(Node mask, Node whenTrue, Node whenFalse) {
        DType type = whenTrue.dtype().promote(whenFalse.dtype());
        List<Node> operands = List.of(
                cast(mask, DType.BOOL),
                cast(transfer(whenTrue, mask.device()), type),
                cast(transfer(whenFalse, mask.device()), type));
        return broadcast("where", type, new Operation.Select(), operands);
    }

    /** Transfers {@code node} to {@code device}, unless it is already there. */
    public static Node transfer(Node node, DeviceHandle device) {
        return node.device() == device ? node : createTransfer(node, device);
    }

    private static Node createTransfer(Node node, DeviceHandle device) {
        return new Node(device, node.dtype(), node.rows(), node.cols(), new Operation.Transfer(), node, null);
    }

    /**
     * Makes each read of {@code value}, and of its dependents, throw {@code error} if any element of {@code invalid} is
     * true.
     */
    public static Node guard(Node value, Node invalid, Operation.Guard error) {
        if (invalid.size() == 0) {
            return value;
        }
        Node failed = Aggregates.reduce(
                error.operation(), Reduction.MAX, ReductionAxes.ALL, transfer(invalid, value.device()));
        return new Node(value.device(), value.dtype(), value.rows(), value.cols(), error, List.of(value, failed));
    }

    /** Creates a node with the broadcast shape of {@code operands}, on the device of the first one. */
    public static Node broadcast(String name, DType type, Operation operation, List<Node> operands) {
        long rows = 1;
        long cols = 1;
        for (int index = 0; index < operands.size(); index++) {
            Node operand = operands.get(index);
            if (areIncompatible(rows, operand.rows()) || areIncompatible(cols, operand.cols())) {
                throw createBroadcastError(name, rows, cols, operand);
            }
            rows = rows == 1 ? operand.rows() : rows;
            cols = cols == 1 ? operand.cols() : cols;
        }
        return new Node(operands.getFirst().device(), type, rows, cols, operation, operands);
    }

    private static QuadrilleException createBroadcastError(String name, long rows, long cols, Node operand) {
        return new QuadrilleException(
                ErrorCode.SHAPE_MISMATCH,
                name,
                "shapes " + rows + " x " + cols + " and " + operand.formatShape()
                        + " do not match; along each axis the sizes must be equal, or one of them 1");
    }

    private static boolean areIncompatible(long size, long other) {
        return size != other && size != 1 && other != 1;
    }

    private static DType resolveOperandType(Op op, DType promoted) {
        if (!op.typeRule().accepts(promoted)) {
            String hint = promoted == DType.BOOL
                    ? "use xor or not, or convert with to(DType.I64)"
                    : "compare first to get BOOL, or convert to an integer type";
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED, op.label(), "is not defined for " + promoted + "; " + hint);
        }
        return op.typeRule().operandType(promoted);
    }

    // No type represents both U64 and a signed type, and F64 would round them.
    private static Node compareMixedSigns(Op op, Node left, Node right) {
        boolean leftSigned = left.dtype().isSigned();
        Node signed = transfer(leftSigned ? left : right, left.device());
        Node negative = apply(Op.LT, signed, Leaves.constantLike(signed, 0));
        boolean whenNegative = op == Op.NE || (leftSigned ? op == Op.LT || op == Op.LE : op == Op.GT || op == Op.GE);
        Node unsigned = apply(op, cast(left, DType.U64), cast(right, DType.U64));
        return whenNegative ? apply(Op.OR, negative, unsigned) : apply(Op.AND, apply(Op.NOT, negative), unsigned);
    }

    private static Node guardInteger(Op op, Node result, Node right) {
        boolean divides = op == Op.MOD || op == Op.FLOOR_DIV;
        if (result.size() == 0 || !(divides || (op == Op.POW && right.dtype().isSigned()))) {
            return result;
        }
        String cause = divides ? "an integer was divided by zero" : "an integer was raised to a negative power";
        Operation.Guard error = new Operation.Guard(
                ErrorCode.BAD_ARGUMENT, op.label(), cause + "; convert with to(DType.F64) to get a floating result");
        OptionalLong uniformBits = Leaves.findUniformBits(right);
        if (uniformBits.isEmpty()) {
            return guard(result, apply(divides ? Op.EQ : Op.LT, right, Leaves.constantLike(right, 0)), error);
        }
        if (divides ? uniformBits.getAsLong() == 0 : uniformBits.getAsLong() < 0) {
            throw new QuadrilleException(error.code(), error.operation(), error.detail());
        }
        return result;
    }
}
