package dev.quadrille.runtime;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MemoryBudgets.MEBIBYTE;
import static dev.quadrille.testing.MemoryBudgets.withSpareBudget;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.Devices;
import dev.quadrille.testing.OnEveryDevice;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A program needs no call of {@code eval} for its result, its memory or its complexity. */
class LazinessTest {
    @TempDir
    private Path directory;

    @OnEveryDevice
    void accumulatingLoadedMatricesFitsInTheBudget() {
        String file = saveOnes(512, 512);
        for (long budgetMebibytes : new long[] {7, 16}) {
            withSpareBudget(budgetMebibytes * MEBIBYTE, () -> {
                Matrix total = zeros(512, 512);
                for (int iteration = 0; iteration < 12; iteration++) {
                    total.addInPlace(load(file));
                }
                assertElements(total.mean(), "12");
            });
        }
    }

    @OnEveryDevice
    void collectedReductionsAndSlicesReleaseTheirInputs() {
        String file = saveOnes(512, 512);
        withSpareBudget(16 * MEBIBYTE, () -> {
            List<Matrix> results = new ArrayList<>();
            for (int iteration = 0; iteration < 12; iteration++) {
                Matrix data = load(file);
                results.addAll(List.of(data.mean(), data.max(0), data.row(iteration)));
            }
            assertThat(results)
                    .allSatisfy(result -> assertThat(result.toVector()).containsOnly(1));
        });
    }

    @Test
    void reductionsOfSmallMatricesReleaseTheirInputs() {
        withSpareBudget(2 * MEBIBYTE, () -> {
            List<Matrix> means = new ArrayList<>();
            Matrix total = zeros(40, 40);
            for (int iteration = 0; iteration < 200; iteration++) {
                means.add(full(40, 40, iteration).eval().mean());
                total = total.add(ones(40, 40).eval());
            }
            assertElements(means.get(199).add(total.max()), "399");
        });
    }

    @Test
    void valuesThatWouldFreeNothingStayUnevaluated() {
        withSpareBudget(8 * MEBIBYTE, () -> {
            Matrix first = ones(512, 512).eval();
            Matrix second = ones(512, 512).eval();
            List<Matrix> sums = IntStream.range(0, 10)
                    .mapToObj(k -> first.add(second).add(k))
                    .toList();
            for (int iteration = 0; iteration < 5; iteration++) {
                assertElements(first.add(second).eval().max(), "2");
            }
            assertThat(sums).allMatch(sum -> peekNode(sum).isUnevaluated());
            assertElements(first.add(second).min(), "2");
        });
    }

    @OnEveryDevice
    void largeProductIsComputedAtMostTwiceAndEvictedWhenMemoryIsNeeded() {
        withSpareBudget(12 * MEBIBYTE, () -> {
            Matrix product = ones(1024, 8).matmul(ones(8, 1024));
            for (int i = 0; i < 2; i++) {
                assertElements(product.row(i).sum(), "8192");
            }
            long launches = session().stats().launches();
            for (int i = 2; i < 22; i++) {
                assertElements(product.row(i).sum(), "8192");
            }
            assertThat(peekNode(product).isUnevaluated()).isFalse();
            assertThat(session().stats().launches() - launches).isLessThanOrEqualTo(2 * 20);

            assertThat(full(1024, 1024, 3.0).get(5, 5)).isEqualTo(3);
            assertThat(peekNode(product).isUnevaluated()).isTrue();
            assertThat(product.get(5, 5)).isEqualTo(8);
        });
    }

    @Test
    void repeatedPartialReadsMaterializeTheirSource() {
        Matrix shifted = generate(300, 300, (i, j) -> i).add(1);
        assertThat(shifted.row(0).get(0)).isEqualTo(1);
        assertThat(peekNode(shifted).isUnevaluated()).isTrue();

        long launches = session().stats().launches();
        for (int i = 0; i < 300; i++) {
            assertThat(shifted.t().col(i).get(7)).isEqualTo(i + 1);
        }
        assertThat(peekNode(shifted).isUnevaluated()).isFalse();
        if (shifted.device().equals("cpu")) {
            assertThat(session().stats().launches() - launches).isLessThan(20);
        }
    }

    @Test
    void copiesAndEvaluatedResultsDoNotFollowAMappedFile() throws IOException {
        Devices.runOn("cpu", () -> saveOnes(100, 100));
        Path file = directory.resolve("ones.npy");
        Matrix mapped = mapFile(file.toString());
        List<Matrix> copies = List.of(
                mapped.copy(),
                mapped.copy().eval(),
                mapped.t().copy(),
                mapped.row(3).copy(),
                mapped.row(3).eval(),
                mapped.reshape(50, 200).eval(),
                mapped.detach().eval(),
                mapped.slice(ALL, ALL).eval(),
                scope(() -> mapped.reshape(1, 10_000)),
                zeros(100, 100).assign(mapped),
                zeros(100, 100).addInPlace(mapped),
                zeros(100, 100).set(ALL, ALL, mapped),
                mapFile(file.toString()).set("0, :", 1),
                mapFile(file.toString()).subInPlace(0));
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.write(ByteBuffer.allocate(80_000), channel.size() - 80_000);
        }

        assertThat(mapped.toVector()).containsOnly(0);
        assertThat(copies).allSatisfy(copy -> assertThat(copy.toVector()).containsOnly(1));
    }

    private String saveOnes(long rows, long cols) {
        String file = directory.resolve("ones.npy").toString();
        save(ones(rows, cols), file);
        return file;
    }
}
