package dev.quadrille.signal;

import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.MatrixInternals.getPlanes;
import static dev.quadrille.matrix.MatrixInternals.peekNode;

import dev.quadrille.autodiff.DifferentiableFunction;
import dev.quadrille.device.FftLibrary;
import dev.quadrille.device.FftLibrary.Kind;
import dev.quadrille.device.FftLibrary.Problem;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.ReadMonitor;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.complex.Interleaving;
import dev.quadrille.matrix.tensor.Shapes;
import dev.quadrille.matrix.tensor.TensorAxisOps;
import dev.quadrille.runtime.DeviceFft;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * One array of the result of a call to a device's {@link FftLibrary}, with its gradient rule. The operands of its node
 * are the parts of the input, in any layout.
 */
record LibraryFft(Problem problem, Content content) implements DifferentiableFunction {
    /** The parts of the result that an array holds. */
    enum Content {
        REAL_PARTS,
        IMAGINARY_PARTS,
        INTERLEAVED_PARTS
    }

    /**
     * Evaluates {@code input} and transforms it along {@code axisCount} axes from {@code firstAxis}. The result is empty
     * if its device has no library for that, or if {@code input} has no value yet because a loop is being traced.
     */
    static Optional<Matrix> tryTransform(Matrix input, int firstAxis, int axisCount, Kind kind) {
        for (Matrix plane : getPlanes(input)) {
            if (peekNode(plane).isSymbolic()) {
                return Optional.empty();
            }
        }
        return DeviceFft.findLibrary(getDevice(input))
                .flatMap(library -> tryTransform(library, input, firstAxis, axisCount, kind));
    }

    /** As {@link #tryTransform(Matrix, int, int, Kind)}, with a {@code library} for the device of {@code input}. */
    static Optional<Matrix> tryTransform(FftLibrary library, Matrix input, int firstAxis, int axisCount, Kind kind) {
        long[] shape = input.shape();
        List<Long> lengths = new ArrayList<>(axisCount);
        for (int axis = firstAxis; axis < firstAxis + axisCount; axis++) {
            lengths.add(kind == Kind.REAL_INVERSE ? 2 * (shape[axis] - 1) : shape[axis]);
        }
        Problem problem = new Problem(
                input.dtype().partType(),
                Shapes.multiply(shape, 0, firstAxis),
                lengths,
                Shapes.multiply(shape, firstAxis + axisCount, shape.length),
                kind);
        if (lengths.contains(1L) || input.size() == 0 || !library.supports(problem)) {
            return Optional.empty();
        }
        long[] resultShape = axisCount == 1 ? Shapes.withSize(shape, firstAxis, problem.getResultLength()) : shape;
        long rows = Shapes.multiply(resultShape, 0, shape.length - 1);
        long cols = resultShape[shape.length - 1];
        List<Node> parts = Lists.map(ComplexParts.listParts(input), TensorAxisOps::readRows);
        parts.forEach(ReadMonitor::recordRead);
        Matrix result = switch (library.getLayout()) {
            case PLANAR -> transformPlanar(library, problem, parts, rows, cols);
            case INTERLEAVED -> transformInterleaved(library, problem, parts, rows, cols);
        };
        return Optional.of(shape.length == 2 ? result : result.reshape(resultShape));
    }

    private static Matrix transformPlanar(FftLibrary library, Problem problem, List<Node> parts, long rows, long cols) {
        Node real = new LibraryFft(problem, Content.REAL_PARTS).createNode(parts, rows, cols);
        if (problem.kind() == Kind.REAL_INVERSE) {
            DeviceFft.transform(library, problem, parts, List.of(real));
            return Matrix.of(real);
        }
        Node imag = new LibraryFft(problem, Content.IMAGINARY_PARTS).createNode(parts, rows, cols);
        DeviceFft.transform(library, problem, parts, List.of(real, imag));
        return ComplexParts.wrap(Matrix.of(real), Matrix.of(imag));
    }

    /** The kernel that computes the input also interleaves and scales it, and the result's parts are lazy views. */
    private static Matrix transformInterleaved(
            FftLibrary library, Problem problem, List<Node> parts, long rows, long cols) {
        Node input = switch (problem.kind()) {
            case HALF_SPECTRUM -> parts.getFirst();
            case FORWARD -> Interleaving.findSource(parts).orElseGet(() -> Interleaving.interleaveParts(parts));
            case INVERSE, REAL_INVERSE -> Interleaving.interleaveParts(prepareSpectrum(problem, parts));
        };
        boolean isReal = problem.kind() == Kind.REAL_INVERSE;
        Node result = isReal
                ? new LibraryFft(problem, Content.REAL_PARTS).createNode(parts, rows, cols)
                : new LibraryFft(problem, Content.INTERLEAVED_PARTS).createNode(parts, rows, 2 * cols);
        DeviceFft.transform(library, problem, List.of(input), List.of(result));
        return isReal ? Matrix.of(result) : Interleaving.deinterleave(Matrix.of(result));
    }

    /** Divides {@code parts} by the length, and clears the imaginary parts that a real sequence cannot have. */
    private static List<Node> prepareSpectrum(Problem problem, List<Node> parts) {
        Node scale = Elementwise.createScalarOperand(parts.getFirst(), 1.0 / problem.getLength());
        Node real = Elementwise.apply(Op.MUL, parts.getFirst(), scale);
        if (parts.size() == 1) {
            return List.of(real);
        }
        Node imag = Elementwise.apply(Op.MUL, parts.getLast(), scale);
        if (problem.kind() == Kind.REAL_INVERSE) {
            // The transformed axis is not the last one if only axes of size 1 follow it, as in a column.
            long lastFrequency = problem.getLength() / 2;
            Matrix frequency = Matrix.of(Leaves.iota(imag.device(), 1, lastFrequency + 1));
            Node isRealInSequence = peekNode(frequency.eq(0).or(frequency.eq(lastFrequency)));
            Node isRealFrequency = Views.reshape(
                    Views.broadcast("irfft", isRealInSequence, problem.outerCount(), lastFrequency + 1),
                    imag.rows(),
                    imag.cols());
            imag = Elementwise.select(isRealFrequency, Elementwise.createScalarOperand(imag, 0.0), imag);
        }
        return List.of(real, imag);
    }

    private Node createNode(List<Node> parts, long rows, long cols) {
        return new Node(parts.getFirst().device(), problem.type(), rows, cols, new Operation.LibraryCall(this), parts);
    }

    @Override
    public String label() {
        return "fft";
    }

    /** The transform is linear, and its adjoint is the opposite transform with this one's scale. */
    @Override
    public Matrix computeVjp(int index, List<Matrix> operands, Matrix result, Matrix gradient) {
        if (problem.kind() == Kind.REAL_INVERSE) {
            return computeRealInverseVjp(index, gradient)
                    .reshape(operands.get(index).shape());
        }
        boolean isInverse = problem.kind() == Kind.INVERSE;
        Matrix cotangent = (content == Content.INTERLEAVED_PARTS ? Interleaving.deinterleave(gradient) : gradient)
                .reshape(problem.outerCount(), problem.getResultLength(), problem.innerCount());
        long[] shape = LongStream.concat(
                        LongStream.concat(
                                LongStream.of(problem.outerCount()),
                                problem.lengths().stream().mapToLong(Long::longValue)),
                        LongStream.of(problem.innerCount()))
                .toArray();
        Matrix padded = FourierTransforms.resize("grad", cotangent, 1, problem.getLength());
        Matrix adjoint = FftAlgorithms.transformAxes(padded.reshape(shape), 1, shape.length - 2, !isInverse);
        // The cotangent of the imaginary parts is i times the gradient, which exchanges the parts of the adjoint.
        boolean isRotated = content == Content.IMAGINARY_PARTS;
        boolean isImagOperand = index == 1;
        Matrix part = isImagOperand == isRotated ? adjoint.real() : adjoint.imag();
        double scale = isInverse ? 1.0 / problem.getLength() : problem.getLength();
        return part.mul(isRotated && !isImagOperand ? -scale : scale)
                .reshape(operands.get(index).shape());
    }

    /** Each frequency but the lowest and the highest also stands for its negative, so it counts twice. */
    private Matrix computeRealInverseVjp(int index, Matrix gradient) {
        long length = problem.getLength();
        Matrix spectrum = FftAlgorithms.transformReal(gradient.reshape(-1, length), 1);
        Matrix part = (index == 0 ? spectrum.real() : spectrum.imag()).div((double) length);
        return part.set(":, 1:-1", part.slice(":, 1:-1").mul(2));
    }
}
