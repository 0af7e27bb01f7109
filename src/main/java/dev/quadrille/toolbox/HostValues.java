package dev.quadrille.toolbox;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.getAxisNames;
import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.matrix.ops.HostArrays;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Transfers between matrices and the Java arrays that the solvers work on. */
public final class HostValues {
    private HostValues() {}

    /** A {@code rows} x {@code cols} node of row-major {@code values}, in {@code F64} if {@code device} supports it. */
    public static Node createNode(double[] values, long rows, long cols, DeviceHandle device) {
        double[][] arrays = {values};
        if (device.supportsF64()) {
            return HostArrays.toNode(arrays, DType.F64, device, rows, cols);
        }
        Node onHost = HostArrays.toNode(arrays, DType.F64, Session.current().device("cpu"), rows, cols);
        return Elementwise.transfer(Elementwise.cast(onHost, DType.F32), device);
    }

    /** A {@code rows} x {@code cols} matrix of row-major {@code values}, on the device of {@code template}. */
    public static Matrix createMatrix(double[] values, long rows, long cols, Matrix template) {
        return Matrix.of(createNode(values, rows, cols, getDevice(template)));
    }

    /** A matrix of {@code values} with the shape, device and names of {@code template}. */
    public static Matrix createLike(double[] values, Matrix template) {
        return Matrix.of(
                createNode(values, template.rows(), template.cols(), getDevice(template)), getAxisNames(template));
    }

    /** Evaluates {@code nodes} together, and returns their row-major elements one node after another. */
    public static double[] readAll(String operation, List<Node> nodes) {
        long total = 0;
        for (Node node : nodes) {
            total += node.size();
        }
        double[] values = allocate(operation, total);
        Session.current().evaluator().evaluate(nodes);
        int offset = 0;
        for (Node node : nodes) {
            int start = offset;
            offset += Session.current().hostAccess().read(node, segment -> copyElements(node, segment, values, start));
        }
        return values;
    }

    /** Converts the {@code elements} of {@code node} into {@code target} from {@code offset} on, and returns their count. */
    static int copyElements(Node node, MemorySegment elements, double[] target, int offset) {
        int count = (int) node.size();
        DType type = node.dtype();
        if (type == DType.F64) {
            MemorySegment.copy(elements, JAVA_DOUBLE_UNALIGNED, 0, target, offset, count);
        } else {
            for (int index = 0; index < count; index++) {
                target[offset + index] = type.toDouble(type.read(elements, index));
            }
        }
        return count;
    }

    /** An array of {@code count} elements, which may take up to a third of the Java heap. */
    public static double[] allocate(String operation, long count) {
        long limit = Math.min(Integer.MAX_VALUE - 8, Runtime.getRuntime().maxMemory() / 3 / Double.BYTES);
        if (count > limit) {
            throw new QuadrilleException(
                    ErrorCode.OUT_OF_MEMORY,
                    operation,
                    "needs an array of " + count + " elements, and the Java heap allows " + limit
                            + "; reduce the problem or raise -Xmx");
        }
        return new double[(int) count];
    }

    /** {@code matrix} if it is floating-point or complex, and otherwise its values in {@code F64}. */
    public static Matrix toFloating(Matrix matrix) {
        return matrix.dtype().partType().isFloating() ? matrix : matrix.to(DType.F64);
    }

    /** As {@link #createMatrix} and then {@link #recordOrigin}, in {@code type}, on the device of the first source. */
    public static Matrix createResult(double[] values, long rows, DType type, String operation, List<Matrix> sources) {
        Matrix template = sources.getFirst();
        long cols = values.length / rows;
        if (type != DType.F64 || !getDevice(template).supportsF64()) {
            Matrix result = createMatrix(values, rows, cols, template);
            return recordOrigin(type == DType.F64 ? result : result.to(type), operation, sources);
        }
        HostBuffer buffer = Session.current().hostAccess().allocate(type, rows, cols);
        MemorySegment.copy(values, 0, buffer.segment(), JAVA_DOUBLE_UNALIGNED, 0, values.length);
        return Matrix.of(buffer.toNode(
                getDevice(template),
                new Operation.LibraryCall(operation),
                Lists.map(sources, MatrixInternals::captureNode)));
    }

    /**
     * {@code result}, recorded as computed from {@code sources} by {@code operation}. A gradient through it is then an
     * error instead of zero.
     */
    public static Matrix recordOrigin(Matrix result, String operation, List<Matrix> sources) {
        List<Node> operands = Lists.map(sources, MatrixInternals::captureNode);
        Node recorded = Session.current()
                .hostAccess()
                .copy(captureNode(result), new Operation.LibraryCall(operation), operands);
        return Matrix.of(recorded, getAxisNames(result));
    }
}
