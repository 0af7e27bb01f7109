package dev.quadrille.device.cpu.blas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.Matmul.GemmOperand;
import dev.quadrille.graph.DType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlasTest {
    private static final int LEADING_DIMENSION = 200;
    private static final int ELEMENT_COUNT = LEADING_DIMENSION * LEADING_DIMENSION;

    private final Arena arena = Arena.ofAuto();

    @ParameterizedTest
    @CsvSource({"F32, 3, 5, 4", "F64, 3, 5, 4", "F32, 170, 180, 160", "F64, 170, 180, 160"})
    void multipliesEveryLayoutWholeAndInRowBlocks(DType type, int rows, int cols, int innerSize) {
        MemorySegment elements = createSmallIntegers(type);
        for (int layout = 0; layout < 4; layout++) {
            GemmOperand left = new GemmOperand(0, 3, LEADING_DIMENSION, layout % 2 == 1);
            Matmul matmul = new Matmul(
                    type, rows, cols, innerSize, left, new GemmOperand(0, 7, LEADING_DIMENSION, layout > 1), 1);
            MemorySegment wholeResult = arena.allocate((long) rows * cols * type.bytes());
            MemorySegment rowBlockResult = arena.allocate(wholeResult.byteSize());

            Blas.multiply(matmul, elements.address(), elements.address(), wholeResult.address());
            IntStream.range(0, rows)
                    .parallel()
                    .forEach(row -> Blas.multiplyRows(
                            matmul,
                            elements.address(),
                            elements.address(),
                            row,
                            1,
                            rowBlockResult.address() + (long) row * cols * type.bytes()));

            MemorySegment expected = multiplyNaively(matmul, elements);
            assertThat(wholeResult.mismatch(expected)).isEqualTo(-1);
            assertThat(rowBlockResult.mismatch(expected)).isEqualTo(-1);
        }
    }

    @ParameterizedTest
    @CsvSource({"F32, 5, true", "F64, 5, false", "F32, 170, false", "F64, 170, true"})
    void fillsBothTrianglesOfASymmetricProduct(DType type, int size, boolean transposed) {
        MemorySegment elements = createSmallIntegers(type);
        GemmOperand left = new GemmOperand(0, 3, LEADING_DIMENSION, transposed);
        Matmul matmul =
                new Matmul(type, size, size, 160, left, new GemmOperand(0, 3, LEADING_DIMENSION, !transposed), 1);
        MemorySegment result = arena.allocate((long) size * size * type.bytes()).fill((byte) -1);

        Blas.multiply(matmul, elements.address(), elements.address(), result.address());

        assertThat(matmul.isSymmetric()).isTrue();
        assertThat(result.mismatch(multiplyNaively(matmul, elements))).isEqualTo(-1);
    }

    @Test
    void rejectsDimensionAbove32Bits() {
        long innerSize = 1L << 31;
        Matmul matmul = new Matmul(
                DType.F32,
                2,
                2,
                innerSize,
                new GemmOperand(0, 0, innerSize, false),
                new GemmOperand(1, 0, 2, false),
                2);

        assertThatThrownBy(() -> Blas.multiply(matmul, 0, 0, 0)).hasMessageContaining("exceeds the BLAS limit");
    }

    @Test
    void spectralNormIsLargestSingularValue() {
        assertThat(computeSpectralNorm(3, 2, 2, 2, 3, -2)).isCloseTo(5, within(1e-14));
        assertThat(computeSpectralNorm(1, 2, 3, 4, 5, Double.NaN)).isNaN();
        assertThat(computeSpectralNorm(1, 2, 3, 4, 5, Double.NEGATIVE_INFINITY)).isEqualTo(Double.POSITIVE_INFINITY);
        assertThat(computeSpectralNorm()).isZero();
    }

    private double computeSpectralNorm(double... threeColumnValues) {
        MemorySegment elements = arena.allocateFrom(ValueLayout.JAVA_DOUBLE, threeColumnValues);
        return SpectralNorm.compute(DType.F64, threeColumnValues.length / 3, 3, () -> elements);
    }

    // Sums of products of small integers are exact in any order.
    private MemorySegment createSmallIntegers(DType type) {
        MemorySegment elements = arena.allocate((long) ELEMENT_COUNT * type.bytes());
        Random random = new Random(1);
        for (int i = 0; i < ELEMENT_COUNT; i++) {
            type.write(elements, i, type.bitsOf(random.nextInt(1, 10)));
        }
        return elements;
    }

    private MemorySegment multiplyNaively(Matmul matmul, MemorySegment elements) {
        DType type = matmul.type();
        MemorySegment result = arena.allocate(matmul.rows() * matmul.cols() * type.bytes());
        for (long resultIndex = 0; resultIndex < matmul.rows() * matmul.cols(); resultIndex++) {
            double sum = 0;
            for (long k = 0; k < matmul.innerSize(); k++) {
                sum += type.toDouble(
                                type.read(elements, getElementIndex(matmul.left(), resultIndex / matmul.cols(), k)))
                        * type.toDouble(
                                type.read(elements, getElementIndex(matmul.right(), k, resultIndex % matmul.cols())));
            }
            type.write(result, resultIndex, type.bitsOf(sum));
        }
        return result;
    }

    private static long getElementIndex(GemmOperand operand, long row, long col) {
        return operand.offset()
                + (operand.transposed() ? col * LEADING_DIMENSION + row : row * LEADING_DIMENSION + col);
    }
}
