package dev.quadrille.cluster;

import dev.quadrille.cluster.engine.BlockJoin;
import dev.quadrille.cluster.engine.BlockRdd;
import dev.quadrille.cluster.program.BlockFunction;
import dev.quadrille.cluster.program.BlockSchema;
import dev.quadrille.cluster.program.BlockTracer;
import dev.quadrille.cluster.stats.MergeableSummary;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.session.Session;
import dev.quadrille.toolbox.ArgumentChecks;
import dev.quadrille.toolbox.HostValues;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The definition of a distributed matrix: a row-wise function of some blocks. Consecutive maps are one function.
 *
 * @param sourceCaptures the local matrices from which {@code source} was computed
 */
record BlockPlan(BlockRdd source, BlockFunction function, List<Node> sourceCaptures) {
    static BlockPlan of(BlockRdd source, List<Node> sourceCaptures) {
        return new BlockPlan(source, BlockFunction.createIdentity(source.getSchema()), sourceCaptures);
    }

    BlockSchema getSchema() {
        return function.outputs().getFirst().toSchema();
    }

    BlockRdd toBlocks() {
        return function.program().statements().isEmpty() && getSchema().equals(source.getSchema())
                ? source
                : source.map(function);
    }

    /** Every local matrix that the elements depend on. */
    List<Node> listCaptures() {
        return Stream.concat(function.captures().stream(), sourceCaptures.stream())
                .toList();
    }

    /** A tracer for {@code next} applied to a block of this matrix, as a function of a block of the source. */
    BlockTracer createTracer(String operation, Function<Matrix, List<Matrix>> next) {
        OptionalLong rowCount = source.findRowCount();
        return new BlockTracer(
                operation,
                source.getSchema(),
                rowCount.isPresent() ? Long.toString(rowCount.getAsLong()) : "n",
                block -> next.apply(function.apply(block).getFirst()));
    }

    BlockPlan map(String operation, UnaryOperator<Matrix> next) {
        return new BlockPlan(
                source,
                createTracer(operation, block -> List.of(next.apply(block))).traceRowWise(),
                sourceCaptures);
    }

    BlockPlan filter(UnaryOperator<Matrix> predicate) {
        BlockFunction masking = createTracer("filterRows", block -> {
                    Matrix mask = predicate.apply(block.copy());
                    if (mask.cols() != 1) {
                        throw new QuadrilleException(
                                ErrorCode.COLUMN_EXPECTED,
                                "filterRows",
                                "the mask has " + mask.cols()
                                        + " columns but must have 1; reduce it with any(1) or all(1)");
                    }
                    return List.of(block, mask);
                })
                .traceRowWise();
        return of(source.filter(masking), listCaptures());
    }

    /** The columns of this matrix and then those of {@code right}. */
    BlockPlan join(String operation, BlockPlan right) {
        if (source.equals(right.source)) {
            BlockPlan identity = of(source, sourceCaptures);
            return identity.map(
                    operation,
                    block -> MatrixCombinations.hstack(List.of(
                            function.apply(block).getFirst(),
                            right.function.apply(block).getFirst())));
        }
        if (!source.getEngine().getMaster().equals(right.source.getEngine().getMaster())) {
            throw ArgumentChecks.createError(operation, "the matrices belong to different Spark connections");
        }
        Matrix joined = MatrixCombinations.hstack(List.of(createEmpty(), right.createEmpty()));
        return of(
                BlockJoin.join(
                        operation,
                        toBlocks(),
                        right.toBlocks(),
                        new BlockSchema(joined.dtype(), joined.cols(), joined.columnNames())),
                Stream.concat(listCaptures().stream(), right.listCaptures().stream())
                        .toList());
    }

    /** A local matrix with these columns and no rows. */
    Matrix createEmpty() {
        BlockSchema schema = getSchema();
        return MatrixFactory.full(0, schema.cols(), 0.0, schema.dtype()).withColumnNames(schema.columnNames());
    }

    <S extends MergeableSummary<S>> Optional<S> reduce(
            String operation, long summaryBytes, MergeableSummary.Summarizer<S> summarizer) {
        return source.reduce(operation, function, summaryBytes, summarizer);
    }

    /** {@code result} on the current device, recorded so that a gradient through it is an error instead of zero. */
    Matrix recordOrigin(String operation, Matrix result) {
        Matrix moved = result.on(Session.current().device().name());
        List<Node> captures = listCaptures();
        return captures.isEmpty()
                ? moved
                : HostValues.recordOrigin(
                        moved, operation, captures.stream().map(Matrix::of).toList());
    }
}
