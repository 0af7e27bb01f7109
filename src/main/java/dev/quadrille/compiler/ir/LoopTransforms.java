package dev.quadrille.compiler.ir;

import dev.quadrille.graph.Lists;
import dev.quadrille.graph.ReductionAxes;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Transformations of whole loop nests. */
public final class LoopTransforms {
    /** Longer bodies compile slowly and spill registers. */
    private static final int MAX_MERGED_INSTRUCTIONS = 192;

    private LoopTransforms() {}

    /** Interchanges the loops of {@code loopNest} if most of its loads are column-major. */
    public static LoopNest orderLoopsByStride(LoopNest loopNest) {
        return scoreColumnMajorLoads(loopNest) > 0 ? transpose(loopNest) : loopNest;
    }

    /** Returns the number of column-major loads of {@code loopNest} minus the number of row-major ones. */
    public static int scoreColumnMajorLoads(LoopNest loopNest) {
        int score = 0;
        for (LoopInput input : loopNest.inputs()) {
            if (input instanceof LoopInput.Load load) {
                score += load.indexMap().scoreColumnMajor();
            }
        }
        return score;
    }

    /** Returns {@code loopNest} with its row and column loops interchanged. */
    public static LoopNest transpose(LoopNest loopNest) {
        return reindex(loopNest, loopNest.cols(), loopNest.rows(), IndexMap::transposed, ReductionAxes::transposed);
    }

    /** Whether the rows of {@code loopNest} can be joined: each access is contiguous or uniform, and no reduction has an axis. */
    public static boolean canFlatten(LoopNest loopNest) {
        for (IndexMap indexMap : loopNest.getIndexMaps()) {
            if (!indexMap.isUniform() && !indexMap.isContiguous(loopNest.rows(), loopNest.cols())) {
                return false;
            }
        }
        return !loopNest.hasReduction(ReductionAxes.EACH_ROW) && !loopNest.hasReduction(ReductionAxes.EACH_COLUMN);
    }

    /** Returns {@code loopNest}, which must satisfy {@link #canFlatten}, as a single row. */
    public static LoopNest flatten(LoopNest loopNest) {
        return reindex(
                loopNest,
                1,
                loopNest.elementCount(),
                indexMap -> indexMap.isUniform() ? indexMap : new IndexMap.Affine(indexMap.offset(), 0, 1),
                UnaryOperator.identity());
    }

    /**
     * Fuses two loop nests into one, forwarding the stores of {@code first} to the loads of {@code second}.
     *
     * @return null if the shapes differ, {@code second} reads other elements of {@code first}, or a limit is exceeded
     */
    public static @Nullable LoopNest merge(LoopNest first, LoopNest second) {
        if (first.rows() != second.rows()
                || first.cols() != second.cols()
                || first.sinks().size() + second.sinks().size() > LoopNest.MAX_SINKS
                || first.body().instructions().size()
                                + second.body().instructions().size()
                        > MAX_MERGED_INSTRUCTIONS) {
            return null;
        }
        LoopNestBuilder builder = new LoopNestBuilder(first.rows(), first.cols());
        builder.inline(first, builder::addInput, sink -> true);
        builder.inline(second, builder::forwardOrAddInput, sink -> true);
        LoopNest merged = builder.build();
        int scalarCount = Lists.filter(
                        merged.inputs(),
                        input -> input instanceof LoopInput.Scalar || input instanceof LoopInput.Constant)
                .size();
        Set<Integer> readSet = BufferAccess.getReadSet(merged);
        boolean readsOwnResult = Lists.anyMatch(merged.sinks(), sink -> readSet.contains(sink.buffer()));
        boolean exceedsLimits = scalarCount > LoopNest.MAX_SCALAR_INPUTS
                || merged.inputs().size() - scalarCount > LoopNest.MAX_INDEXED_INPUTS;
        return readsOwnResult || exceedsLimits ? null : merged;
    }

    /** Removes the sinks that {@code sinkFilter} rejects, and the code and inputs that only they use. */
    public static LoopNest filterSinks(LoopNest loopNest, Predicate<Sink> sinkFilter) {
        if (Lists.allMatch(loopNest.sinks(), sinkFilter)) {
            return loopNest;
        }
        LoopNestBuilder builder = new LoopNestBuilder(loopNest.rows(), loopNest.cols());
        builder.inline(loopNest, builder::addInput, sinkFilter);
        return builder.build();
    }

    /** Returns {@code loopNest} over {@code rows x cols}, with each index map and reduction axis replaced. */
    public static LoopNest reindex(
            LoopNest loopNest,
            long rows,
            long cols,
            UnaryOperator<IndexMap> mapIndex,
            UnaryOperator<ReductionAxes> mapAxes) {
        List<LoopInput> inputs = Lists.map(loopNest.inputs(), input -> switch (input) {
            case LoopInput.Load load -> new LoopInput.Load(load.type(), load.buffer(), mapIndex.apply(load.indexMap()));
            case LoopInput.Index index -> new LoopInput.Index(mapIndex.apply(index.indexMap()));
            case LoopInput.Scalar _, LoopInput.Constant _, LoopInput.Table _ -> input;
        });
        List<Sink> sinks = Lists.map(loopNest.sinks(), sink -> switch (sink) {
            case Sink.Store store -> new Sink.Store(store.type(), store.buffer(), mapIndex.apply(store.indexMap()));
            case Sink.Reduce reduce ->
                new Sink.Reduce(reduce.type(), reduce.buffer(), reduce.reduction(), mapAxes.apply(reduce.axes()));
        });
        return new LoopNest(rows, cols, inputs, loopNest.body(), sinks);
    }
}
