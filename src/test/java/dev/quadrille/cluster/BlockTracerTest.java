package dev.quadrille.cluster;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.cluster.program.BlockFunction;
import dev.quadrille.cluster.program.BlockSchema;
import dev.quadrille.cluster.program.BlockTracer;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class BlockTracerTest {
    private static final BlockSchema SCHEMA = new BlockSchema(DType.F64, 3, List.of());

    @Test
    void mapErrorNamesTheOperationThatMixesRows() {
        Map<String, UnaryOperator<Matrix>> functions = Map.of(
                "mean", block -> block.sub(block.mean(0)),
                "std", block -> block.div(block.std(0)),
                "sum", block -> block.sum(0),
                "max", block -> block.exp().div(block.max()),
                "cumsum", block -> block.cumsum(0).add(1),
                "sort", block -> block.sort(0),
                "flip", block -> block.flip(0),
                "softmax", block -> block.softmax(0),
                "tril", Matrix::tril,
                "row", block -> block.sub(block.row(0)));
        functions.forEach((name, function) -> assertFails(
                ErrorCode.UNSUPPORTED, () -> createTracer(function).traceRowWise(), "result of " + name + " would"));
    }

    @Test
    void sumOverRejectsResultsThatAreNotSumsOverRows() {
        Matrix weights = ones(3, 1);
        assertFails(
                ErrorCode.UNSUPPORTED,
                () -> createTracer(block -> block.mean(0)).traceSum(),
                "result of mean");
        assertFails(
                ErrorCode.UNSUPPORTED,
                () -> createTracer(block -> block.sum().sqrt()).traceSum(),
                "result of sqrt");
        assertFails(
                ErrorCode.UNSUPPORTED,
                () -> createTracer(block -> block.sum().add(weights.sum())).traceSum(),
                "result of add");
        assertFails(
                ErrorCode.UNSUPPORTED,
                () -> createTracer(block -> block.sum().div(block.rows())).traceSum(),
                "div uses",
                "row count");
        assertFails(
                ErrorCode.UNSUPPORTED,
                () -> createTracer(block -> grad(block.matmul(weights).mean(), weights))
                        .traceSum(),
                "mean()");
        assertFails(ErrorCode.UNSUPPORTED, () -> createTracer(_ -> weights).traceSum(), "number of blocks");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> createTracer(block -> block).traceSum(), "n x 3");
    }

    @Test
    void readsWritesAndRandomNumbersAreRejected() {
        Matrix outside = zeros(1, 3);
        assertFails(
                ErrorCode.UNSUPPORTED,
                () -> createTracer(block -> block.mul(block.get(0, 0))).traceRowWise(),
                "needs the elements");
        assertFails(
                ErrorCode.UNSUPPORTED,
                () -> createTracer(block -> outside.set(0, 0, 1).add(block)).traceRowWise(),
                "writes");
        assertFails(
                ErrorCode.UNSUPPORTED,
                () -> createTracer(block -> block.add(randn(block.rows(), 3))).traceRowWise(),
                "random");
        assertFails(
                ErrorCode.UNSUPPORTED,
                () -> createTracer(block -> block.add(row(block.rows(), 1, 2))).traceRowWise(),
                "row count");
        assertFails(
                ErrorCode.SHAPE_MISMATCH,
                () -> createTracer(block -> block.add(ones(7, 3))).traceRowWise(),
                "n x 3 and 7 x 3");
    }

    @Test
    void gradientsOfANetworkAreAdditive() {
        seed(1);
        Matrix data = hstack(randn(9, 2), randint(0, 4, 9, 1)).eval();
        Matrix first = randn(3, 6).eval();
        Matrix second = randn(6, 4).eval();
        UnaryOperator<Matrix> gradient = block -> {
            Matrix scores = hstack(ones(block.rows(), 1), block.slice(":, :2"))
                    .matmul(first)
                    .maximum(0)
                    .matmul(second)
                    .maximum(-1);
            return grad(
                    scores.logSumExp(1).sub(scores.takeAlong(block.col(2), 1)).sum(), first);
        };
        BlockFunction traced = createTracer(gradient).traceSum();

        Matrix total = traced.apply(data.head(4))
                .getFirst()
                .add(traced.apply(data.tail(5)).getFirst());

        assertThat(total.allClose(gradient.apply(data), 1e-12, 1e-12)).isTrue();
    }

    private static BlockTracer createTracer(UnaryOperator<Matrix> function) {
        return new BlockTracer("map", SCHEMA, "n", block -> List.of(function.apply(block)));
    }
}
