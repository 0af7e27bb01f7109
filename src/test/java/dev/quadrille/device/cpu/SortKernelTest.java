package dev.quadrille.device.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.device.Device;
import dev.quadrille.device.cpu.kernels.SampleSort;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.RankRange;
import dev.quadrille.testing.KernelFixture;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass
@MethodSource("listConfigurations")
class SortKernelTest {
    /** More keys than one native call takes. */
    private static final int LONG_ROW_LENGTH = (1 << 17) + 9077;

    private final InstructionSet instructionSet;
    private final DType type;
    private final Device device;
    private final SplittableRandom random = new SplittableRandom(3);

    SortKernelTest(InstructionSet instructionSet, DType type) {
        this.instructionSet = instructionSet;
        this.type = type;
        this.device = instructionSet.createDevice();
    }

    static Stream<Arguments> listConfigurations() {
        return Stream.of(InstructionSet.values())
                .flatMap(set -> Stream.of(Arguments.of(set, DType.I32), Arguments.of(set, DType.I64)));
    }

    @Test
    void everyFunctionMatchesTheReferenceKernel() {
        for (int cols : new int[] {3, 16, 33_000}) {
            for (boolean positions : List.of(false, true)) {
                KernelFixture fixture = new KernelFixture();
                int source = fixture.addRandomBuffer(type, cols, -1000, 1000);
                int result = fixture.addResultBuffer(positions ? DType.I64 : type, cols);
                instructionSet.check(
                        fixture, new Kernel.Sort(type, 1, cols, positions, RankRange.all(cols), source, result));
            }
        }
    }

    @Test
    void rowsThatFitInCacheAreSortedStably() {
        for (int cols : new int[] {1, 2, 3, 5, 8, 9, 16, 17, 32, 33, 64, 65, 128, 129, 1000}) {
            long[] keys = listDistributions().stream()
                    .flatMapToLong(distribution -> Arrays.stream(generateKeys(distribution, 3 * cols)))
                    .toArray();
            checkRanks(keys, cols, RankRange.all(cols), new RankRange(cols / 2, cols / 2 + 1));
        }
    }

    @Test
    void rowsAreDividedAmongTasks() {
        checkRanks(generateKeys(_ -> random.nextLong(), 3 * 9001), 3, RankRange.all(3));
        checkRanks(generateKeys(_ -> random.nextLong(), 300 * 101), 300, RankRange.all(300));
    }

    @Test
    void longRowsAreSortedStablyAndSelectedFrom() {
        long[] keys = listDistributions().stream()
                .flatMapToLong(distribution -> Arrays.stream(generateKeys(distribution, LONG_ROW_LENGTH)))
                .toArray();
        checkRanks(
                keys,
                LONG_ROW_LENGTH,
                RankRange.all(LONG_ROW_LENGTH),
                new RankRange(0, 1),
                new RankRange(LONG_ROW_LENGTH / 2, LONG_ROW_LENGTH / 2 + 2),
                new RankRange(LONG_ROW_LENGTH - 1, LONG_ROW_LENGTH));
    }

    @Test
    void unrepresentativeSampleDoesNotChangeResult() {
        for (long outlier : new long[] {-1, LONG_ROW_LENGTH}) {
            long[] keys = generateKeys(_ -> random.nextLong(LONG_ROW_LENGTH), LONG_ROW_LENGTH);
            SplittableRandom sampler = SampleSort.createSampler(LONG_ROW_LENGTH);
            for (int sample = 0; sample < 4096; sample++) {
                keys[(int) sampler.nextLong(LONG_ROW_LENGTH)] = outlier;
            }
            checkRanks(
                    keys,
                    LONG_ROW_LENGTH,
                    RankRange.all(LONG_ROW_LENGTH),
                    new RankRange(LONG_ROW_LENGTH / 2, LONG_ROW_LENGTH / 2 + 2));
        }
    }

    private List<LongUnaryOperator> listDistributions() {
        return List.of(
                _ -> random.nextLong(),
                _ -> Math.min(0, random.nextLong(-300, 700)),
                index -> index % 2 == 0 ? type.highestBits() : type.lowestBits(),
                _ -> type.highestBits(),
                _ -> type.lowestBits(),
                index -> -index / 3);
    }

    private long[] generateKeys(LongUnaryOperator distribution, int count) {
        return LongStream.range(0, count).map(distribution).map(type::bitsOf).toArray();
    }

    /** Checks both the keys and the stable positions at each of {@code requests}, in every row. */
    private void checkRanks(long[] keys, int cols, RankRange... requests) {
        int[] order = IntStream.range(0, keys.length / cols)
                .flatMap(row -> IntStream.range(row * cols, (row + 1) * cols)
                        .boxed()
                        .sorted(Comparator.comparingLong(index -> keys[index]))
                        .mapToInt(Integer::intValue))
                .toArray();
        for (boolean positions : List.of(false, true)) {
            long[] expected = Arrays.stream(order)
                    .mapToLong(index -> positions ? index % cols : keys[index])
                    .toArray();
            for (RankRange ranks : requests) {
                KernelFixture fixture = new KernelFixture();
                int source = fixture.addBuffer(type, keys);
                int result = fixture.addResultBuffer(positions ? DType.I64 : type, keys.length);
                Kernel kernel = new Kernel.Sort(type, keys.length / cols, cols, positions, ranks, source, result);
                long[] actual = fixture.run(device, device.prepare(kernel)).get(result);
                for (int row = 0; row < keys.length / cols; row++) {
                    int start = row * cols + (int) ranks.start();
                    int end = row * cols + (int) ranks.end();
                    assertThat(Arrays.mismatch(actual, start, end, expected, start, end))
                            .as("first mismatch in row %s of %s keys, %s, positions %s", row, cols, ranks, positions)
                            .isEqualTo(-1);
                }
            }
        }
    }
}
