package dev.quadrille.device.cpu.math;

import static dev.quadrille.Workbench.column;
import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.device.cpu.llvm.Llvm;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Primitive;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.Devices;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * The other tests in this package evaluate the formulas with {@link ApproximationInterpreter}, so the generated code must match it
 * bit for bit, except where it calls the C library.
 */
class GeneratedMathTest {
    private static final int SAMPLE_COUNT = 400;
    private static final double[] SPECIAL_VALUES = {
        0, -0.0, 1, -1, 3, 88.5, 710, 1e30, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN
    };

    @ParameterizedTest
    @FieldSource("dev.quadrille.device.cpu.math.MathAccuracyTest#FUNCTIONS")
    void generatedCodeMatchesInterpreterBitwise(Primitive function) {
        Devices.runOn("cpu", () -> List.of(DType.F32, DType.F64).forEach(type -> assertSameBits(function, type)));
    }

    private static void assertSameBits(Primitive function, DType type) {
        double[] special = Arrays.stream(SPECIAL_VALUES)
                .map(x -> type.toDouble(type.bitsOf(x)))
                .toArray();
        List<ArgumentSampler.Point> points = Stream.concat(
                        Stream.generate(new ArgumentSampler(function, type)::next)
                                .limit(SAMPLE_COUNT),
                        DoubleStream.of(special)
                                .boxed()
                                .flatMap(a -> DoubleStream.of(special).mapToObj(b -> new ArgumentSampler.Point(a, b))))
                .toList();
        Node first = createInputNode(points.stream().mapToDouble(ArgumentSampler.Point::a), type);
        Node second = createInputNode(points.stream().mapToDouble(ArgumentSampler.Point::b), type);
        Op op = Op.valueOf(function.name());
        Node result = op.arity() == 1 ? Elementwise.apply(op, first) : Elementwise.apply(op, first, second);

        ApproximationInterpreter formula = new ApproximationInterpreter(function, type);
        double[] actual = Matrix.of(result).toVector();
        for (int index = 0; index < actual.length; index++) {
            ArgumentSampler.Point point = points.get(index);
            double expected = formula.apply(point.a(), point.b());
            boolean usesFormula = formula.usesVectorPath(point.a(), point.b())
                    && Llvm.getInstance().getHost().hasFma();
            if (usesFormula || !Double.isFinite(expected)) {
                assertThat((Object) actual[index]).as("%s at %s", type, point).isEqualTo(expected);
            } else {
                double ulp = type == DType.F32 ? Math.ulp((float) expected) : Math.ulp(expected);
                assertThat(Math.abs(actual[index] - expected))
                        .as("%s at %s", type, point)
                        .isLessThanOrEqualTo(2 * ulp);
            }
        }
    }

    private static Node createInputNode(DoubleStream values, DType type) {
        return captureNode(column(values.toArray()).to(type));
    }
}
