package dev.quadrille.matrix.ops;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.session.Session;
import java.util.IdentityHashMap;

/** Runs the {@code F64} step of an operation on the host, where the operand's device has no double precision. */
public final class F64Fallback {
    private F64Fallback() {}

    /** Casts {@code node} to {@code F64}, on its own device if that supports it and otherwise on the host. */
    public static Node widen(Node node) {
        return Elementwise.cast(node.device().supportsF64() ? node : Elementwise.transfer(node, getHost()), DType.F64);
    }

    /**
     * A cast that also converts from {@code F64}, the default type of new matrices, on a device without {@code F64}.
     */
    public static Node cast(Node node, DType type) {
        Node direct = Elementwise.cast(node, type);
        if (node.device().supportsF64() || node.dtype() != DType.F64 || type == DType.F64) {
            return direct;
        }
        Node value = Elementwise.transfer(Elementwise.cast(copyToHost(node), type), node.device());
        // Gradients follow the direct cast, which is never computed, so they reach the original nodes.
        return type.isFloating()
                ? Elementwise.apply(Op.STRAIGHT_THROUGH, Elementwise.apply(Op.DETACH, value), direct)
                : value;
    }

    /** A binary operation that also compares operands that promote to {@code F64}, such as {@code I64} and 0.5. */
    static Node apply(Op op, Node left, Node right) {
        Node direct = Elementwise.apply(op, left, right);
        return direct.dtype() == DType.BOOL
                        && !left.device().supportsF64()
                        && left.dtype().promote(right.dtype()) == DType.F64
                ? Elementwise.transfer(Elementwise.apply(op, copyToHost(left), copyToHost(right)), left.device())
                : direct;
    }

    private static DeviceHandle getHost() {
        return Session.current().device("cpu");
    }

    private static Node copyToHost(Node node) {
        return rebuild(node, getHost(), new IdentityHashMap<>());
    }

    private static boolean needsF64(Node node) {
        return !node.device().supportsF64()
                && node.isUnevaluated()
                && !(node.operation() instanceof Operation.Transfer)
                && (node.dtype() == DType.F64
                        || node.operands().stream().anyMatch(operand -> operand.dtype() == DType.F64));
    }

    /** Copies the unevaluated {@code F64} subgraph to {@code target}, and transfers its inputs. */
    private static Node rebuild(Node node, DeviceHandle target, IdentityHashMap<Node, Node> copies) {
        Node copy = copies.get(node);
        if (copy == null) {
            Node.Definition definition = node.definition();
            copy = needsF64(node)
                    ? new Node(
                            target,
                            node.dtype(),
                            node.rows(),
                            node.cols(),
                            definition.operation(),
                            definition.operands().stream()
                                    .map(operand -> rebuild(operand, target, copies))
                                    .toList())
                    : Elementwise.transfer(node, target);
            copies.put(node, copy);
        }
        return copy;
    }
}
