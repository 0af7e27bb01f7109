package dev.quadrille.matrix;

import static dev.quadrille.Workbench.generate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.Edge;
import dev.quadrille.testing.OnEveryDevice;
import java.util.List;

/** Kernels that are too large to unroll, in each layout of their reduction. */
class ConvolutionTest {
    private record Sizes(int rows, int cols, int height, int width) {}

    private static final List<Sizes> SIZES = List.of(
            new Sizes(1, 300, 1, 65),
            new Sizes(300, 1, 130, 1),
            new Sizes(21, 30, 6, 7),
            new Sizes(20, 9, 13, 12),
            new Sizes(9, 2, 2, 15));

    @OnEveryDevice
    void largeKernelGivesTheSumOfItsDefinition() {
        for (Sizes sizes : SIZES) {
            Matrix input = generate(sizes.rows, sizes.cols, (row, column) -> (7 * row + column * column) % 19);
            Matrix kernel = generate(sizes.height, sizes.width, (row, column) -> (row + 3 * column) % 11 - 4);
            double[][] elements = input.toArray();
            double[][] weights = kernel.toArray();
            for (Edge edge : List.of(Edge.ZERO, Edge.WRAP)) {
                Matrix expected = generate(
                        sizes.rows, sizes.cols, (row, column) -> sumTerms(elements, weights, edge, row, column));

                assertThat(input.convolve(kernel, edge).toArray())
                        .as("%s %s", sizes, edge)
                        .isDeepEqualTo(expected.toArray());
            }
        }
    }

    private static double sumTerms(double[][] elements, double[][] weights, Edge edge, long row, long column) {
        double sum = 0;
        for (int a = 0; a < weights.length; a++) {
            for (int b = 0; b < weights[0].length; b++) {
                long sourceRow = row + weights.length / 2 - a;
                long sourceColumn = column + weights[0].length / 2 - b;
                int wrappedRow = Math.floorMod(sourceRow, elements.length);
                int wrappedColumn = Math.floorMod(sourceColumn, elements[0].length);
                if (edge == Edge.WRAP || (wrappedRow == sourceRow && wrappedColumn == sourceColumn)) {
                    sum += weights[a][b] * elements[wrappedRow][wrappedColumn];
                }
            }
        }
        return sum;
    }
}
