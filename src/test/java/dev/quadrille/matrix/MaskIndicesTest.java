package dev.quadrille.matrix;

import static dev.quadrille.Workbench.arange;
import static dev.quadrille.Workbench.column;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.testing.Devices;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Masks whose sizes are around the words and chunks in which the host scans them. */
class MaskIndicesTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 7, 8, 9, 4095, 4096, 4097, 12_301})
    void filterRowsSelectsEachTrueElement(int size) {
        double[] values = new Random(size).doubles(size).toArray();
        Devices.runOn("cpu", () -> {
            for (double density : new double[] {0, 0.01, 0.5, 1}) {
                assertThat(arange(size).filterRows(column(values).lt(density)).toVector())
                        .isEqualTo(IntStream.range(0, size)
                                .filter(index -> values[index] < density)
                                .asDoubleStream()
                                .toArray());
            }
        });
    }
}
