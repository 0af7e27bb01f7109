package dev.quadrille.runtime;

import static dev.quadrille.Workbench.ones;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.matrix.Matrix;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GraphRetentionTest {
    @ParameterizedTest
    @ValueSource(ints = {4, 100})
    void oldestResultsReleaseOperandsAndNewestRetainThem(int size) {
        Matrix x = ones(size, size).eval();
        // Each evaluation has two nodes.
        List<Matrix> sums = LongStream.range(0, GraphRetention.MAX_NODES)
                .mapToObj(_ -> x.sum().eval())
                .toList();

        assertThat(sums.subList(0, sums.size() * 49 / 100)).allMatch(GraphRetentionTest::hasReleasedOperands);
        assertThat(sums.subList(sums.size() * 51 / 100, sums.size()))
                .noneMatch(GraphRetentionTest::hasReleasedOperands);
    }

    @Test
    void smallResultDoesNotRetainLargeResult() {
        Matrix small = ones(2, 2).eval();
        Matrix large = ones(200, 200).eval();
        Matrix before = small.neg().eval();
        WeakReference<Node> dropped = new WeakReference<>(peekNode(large.neg().eval()));
        Matrix after = small.abs().eval();

        System.gc();

        assertThat(dropped.get()).isNull();
        assertThat(List.of(before, after)).noneMatch(GraphRetentionTest::hasReleasedOperands);
    }

    private static boolean hasReleasedOperands(Matrix result) {
        return peekNode(result).operation() instanceof Operation.Released;
    }
}
