package dev.quadrille.device.gpu.tuning;

import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.device.gpu.templates.MatmulTiling;
import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Views;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The matmuls of one type and layout whose sizes round up to the same powers of four as those of {@code matmul}.
 *
 * @param hasLibrary whether the vendor's library supports {@code matmul}
 */
public record MatmulShapeClass(Matmul matmul, GpuCapabilities hardware, boolean hasLibrary) implements ShapeClass {
    /** Below this many multiplications, launch latency and library start-up exceed the compute time. */
    private static final double MIN_LIBRARY_WORK = 1 << 26;

    /** Up to this many rows or columns, the template's narrow tiles are faster than the library. */
    private static final int MAX_SKINNY_SIDE = 16;

    /** A sample with this many multiplications per thread takes a few milliseconds. */
    private static final double SAMPLE_WORK_PER_THREAD = 1 << 18;

    private static final long MAX_SAMPLE_ELEMENTS = 1 << 24;

    /** Rows, columns and inner size: square, tall and skinny, large inner size, and small inner size. */
    private static final List<List<Integer>> COMMON_SIZES = List.of(
            List.of(4096, 4096, 4096),
            List.of(1024, 1024, 1024),
            List.of(2048, 16, 2048),
            List.of(256, 256, 65_536),
            List.of(262_144, 64, 64));

    /** Matmuls of the sizes that typical programs use. */
    public static Stream<Matmul> createCommonMatmuls(DType type) {
        return COMMON_SIZES.stream()
                .map(sizes -> new Matmul(
                        type,
                        sizes.get(0),
                        sizes.get(1),
                        sizes.get(2),
                        new Matmul.GemmOperand(0, 0, sizes.get(2), false),
                        new Matmul.GemmOperand(1, 0, sizes.get(1), false),
                        2));
    }

    /** The template parameters in {@code setting}, or empty if it selects the library. */
    public static Optional<MatmulTiling> getTiling(List<Integer> setting) {
        return setting.getLast() == 1 ? Optional.empty() : Optional.of(MatmulTiling.of(setting));
    }

    @Override
    public String name() {
        return matmul.type() + " product " + (matmul.left().transposed() ? "T" : "N")
                + (matmul.right().transposed() ? "T" : "N") + " to " + roundUpToPowerOfFour(matmul.rows()) + " x "
                + roundUpToPowerOfFour(matmul.cols()) + " x " + roundUpToPowerOfFour(matmul.innerSize());
    }

    @Override
    public List<String> parameters() {
        return Stream.concat(MatmulTiling.PARAMETERS.stream(), Stream.of("library"))
                .toList();
    }

    @Override
    public List<Integer> defaults() {
        return createSetting(hasLibrary
                && Math.min(matmul.getPageRows(), matmul.cols()) > MAX_SKINNY_SIDE
                && (double) matmul.rows() * matmul.cols() * matmul.innerSize() >= MIN_LIBRARY_WORK);
    }

    @Override
    public List<Integer> initialSetting() {
        return createSetting(false);
    }

    @Override
    public boolean isValidSetting(List<Integer> setting) {
        return setting.getLast() <= (hasLibrary ? 1 : 0)
                && MatmulTiling.of(setting).fits(matmul.type(), hardware);
    }

    @Override
    public Node createSample(DeviceHandle deviceHandle) {
        long rows = matmul.rows();
        long cols = matmul.cols();
        long innerSize = matmul.innerSize();
        while ((double) rows * cols * innerSize > SAMPLE_WORK_PER_THREAD * hardware.residentThreads()
                || Math.max(rows * cols, Math.max(rows, cols) * innerSize) > MAX_SAMPLE_ELEMENTS) {
            long longest = Math.max(Math.max(rows, cols), innerSize);
            rows = halveIfLongest(longest, rows);
            cols = halveIfLongest(longest, cols);
            innerSize = halveIfLongest(longest, innerSize);
        }
        return Aggregates.matmul(
                createOperand(deviceHandle, matmul.left(), rows, innerSize),
                createOperand(deviceHandle, matmul.right(), innerSize, cols));
    }

    private List<Integer> createSetting(boolean library) {
        List<Integer> setting =
                new ArrayList<>(MatmulTiling.createDefault(matmul, hardware).toSetting());
        setting.add(library ? 1 : 0);
        return setting;
    }

    private Node createOperand(DeviceHandle deviceHandle, Matmul.GemmOperand operand, long rows, long cols) {
        return operand.transposed()
                ? Views.transpose(TuningSample.createInput(deviceHandle, matmul.type(), cols, rows))
                : TuningSample.createInput(deviceHandle, matmul.type(), rows, cols);
    }

    // Preserves size modulo 4, so that aligned rows stay aligned.
    private static long halveIfLongest(long longest, long size) {
        return size == longest ? size / 8 * 4 + size % 4 : size;
    }

    private static long roundUpToPowerOfFour(long size) {
        int bits = Long.SIZE - Long.numberOfLeadingZeros(size - 1);
        return 1L << (bits + bits % 2);
    }
}
