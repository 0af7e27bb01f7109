package dev.quadrille.device.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.device.Device;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.device.gpu.emitter.KernelDialect;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Leaves;
import dev.quadrille.matrix.Matrix;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No template declares more local memory than the device reports. */
class SharedMemoryLimitTest {
    private static final Pattern MACRO = Pattern.compile("#define (\\w+) (\\d+)\n");
    private static final Pattern DECLARATION = Pattern.compile("\\bSHARED (\\w+) \\w+\\[(.*)];");
    private static final Pattern VECTOR_TYPE = Pattern.compile("[FIU](\\d+)x(\\d+)");

    @ParameterizedTest
    @CsvSource({"256, 32768", "256, 36864", "256, 49152", "64, 16384", "16, 8192"})
    void kernelsFitReportedLocalMemory(int groupSize, int sharedBytes) {
        SourceRecordingDriver driver = new SourceRecordingDriver(new GpuCapabilities(
                KernelDialect.OPENCL, groupSize, 8, sharedBytes, true, 0, GpuCapabilities.SPECIALIZATION_THRESHOLD));
        Device device = driver.createDevice();
        for (DType type : List.of(DType.F32, DType.F64)) {
            Matrix tall = createInput(device, 20_000, 32, type);
            Matrix first = createInput(device, 32, 32, type);
            Matrix second = createInput(device, 32, 32, type);
            Matrix square = createInput(device, 2048, 2048, type);
            Matrix transposed = Stream.generate(
                            () -> createInput(device, 2048, 2048, type).t())
                    .limit(4)
                    .reduce(square, Matrix::add);
            Stream.of(
                            tall.matmul(first).add(tall.matmul(second)).relu().sum(1),
                            tall.matmul(first).softmax(1),
                            square.matmul(square).relu(),
                            square.matmul(square.takeCols(0, 1)),
                            square.head(4).matmul(square),
                            transposed,
                            square.roll(2, 0).add(square.roll(0, 2)).add(square),
                            square.cumsum(1),
                            square.argsort(1),
                            square.sum(0))
                    .forEach(Matrix::eval);
        }
        assertThat(driver.getSources())
                .extracting(SharedMemoryLimitTest::countSharedBytes)
                .allMatch(bytes -> bytes <= sharedBytes)
                .anyMatch(bytes -> bytes > sharedBytes / 4);
    }

    private static Matrix createInput(Device device, long rows, long cols, DType type) {
        return Matrix.of(Elementwise.cast(Leaves.iota(device, rows, cols), type))
                .eval();
    }

    private static long countSharedBytes(String source) {
        Map<String, Long> macros = new HashMap<>();
        MACRO.matcher(source).results().forEach(macro -> macros.put(macro.group(1), Long.valueOf(macro.group(2))));
        return DECLARATION
                .matcher(source)
                .results()
                .mapToLong(array -> Stream.of(array.group(2).split("]\\[", -1))
                        .mapToLong(extent -> evaluateExtent(extent, macros))
                        .reduce(getTypeBytes(array.group(1), source), Math::multiplyExact))
                .sum();
    }

    /** Evaluates a sum of products of macros and integers. */
    private static long evaluateExtent(String expression, Map<String, Long> macros) {
        return Stream.of(expression.split(" \\+ ", -1))
                .mapToLong(term -> Stream.of(term.split(" \\* ", -1))
                        .mapToLong(factor -> macros.containsKey(factor) ? macros.get(factor) : Long.parseLong(factor))
                        .reduce(1, Math::multiplyExact))
                .sum();
    }

    private static long getTypeBytes(String type, String source) {
        Matcher vector = VECTOR_TYPE.matcher(type);
        if (vector.matches()) {
            return Long.parseLong(vector.group(1)) / Byte.SIZE * Long.parseLong(vector.group(2));
        }
        return switch (type) {
            case "double", "i64", "u64" -> 8;
            case "float", "i32", "u32" -> 4;
            case "u16" -> 2;
            default ->
                getTypeBytes(
                        Pattern.compile("typedef (\\w+) " + type + ";")
                                .matcher(source)
                                .results()
                                .findFirst()
                                .orElseThrow()
                                .group(1),
                        source);
        };
    }
}
