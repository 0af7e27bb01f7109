package dev.quadrille.graph;

import java.util.OptionalLong;

/** Builds the nodes that have no operands. */
public final class Leaves {
    private Leaves() {}

    /** A node filled with a user-supplied value, which is a run-time argument of the plan. */
    public static Node scalar(DeviceHandle device, DType type, long rows, long cols, long bits) {
        return new Node(device, type, rows, cols, new Operation.Scalar(bits), null, null);
    }

    /** A 1 x 1 internal constant with the device and type of {@code template}. */
    public static Node constantLike(Node template, double value) {
        return constant(
                template.device(), template.dtype(), 1, 1, template.dtype().bitsOf(value));
    }

    /** A node filled with an internal constant, which is part of the plan's cache key. */
    public static Node constant(DeviceHandle device, DType type, long rows, long cols, long bits) {
        return new Node(device, type, rows, cols, new Operation.Constant(bits), null, null);
    }

    /** The row-major index of each element: 0, 1, 2 and so on. */
    public static Node iota(DeviceHandle device, long rows, long cols) {
        return new Node(device, DType.I64, rows, cols, new Operation.Iota(), null, null);
    }

    /** The bits of every element of {@code node}, if it is a scalar or a constant. */
    public static OptionalLong findUniformBits(Node node) {
        return switch (node.operation()) {
            case Operation.Scalar scalar -> OptionalLong.of(scalar.bits());
            case Operation.Constant constant -> OptionalLong.of(constant.bits());
            default -> OptionalLong.empty();
        };
    }
}
