package dev.quadrille.device.gpu.templates;

import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.device.gpu.emitter.BufferRef;
import dev.quadrille.device.gpu.emitter.CommandList;
import dev.quadrille.device.gpu.emitter.GpuReductionEmitter;
import dev.quadrille.device.gpu.emitter.KernelSourceBuilder;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.RankRange;
import dev.quadrille.graph.Reduction;

/**
 * The kernels for scatters. They use no atomics, so sums have a fixed order: the indices are sorted, which makes the
 * sources of each result row a contiguous run, and long runs are summed from precomputed segment totals.
 */
final class ScatterTemplate {
    private static final int MIN_SEGMENT_SIZE = 64;

    private static final String COPY = """
            const i64 to = %1$s[task / cols];
            if (to >= 0 && to < resultRows) %3$s[to * cols + task %% cols] = %2$s[task];
            """;

    private static final String SUM_SEGMENTS = """
            const Index col = task %% cols, begin = task / cols * segment;
            State state = START();
            if (%1$s[begin] == %1$s[begin + segment - 1]) {
              for (Index at = begin; at < begin + segment; at++) state = STEP(state, %3$s[%2$s[at] * cols + col]);
            }
            ((GLOBAL State*)%4$s)[task] = state;
            """;

    private static final String SUM_RUNS = """
            const Index col = task %% cols, end = lowerBound(%1$s, rows, task / cols + 1);
            State state = START();
            for (Index at = lowerBound(%1$s, rows, task / cols); at < end; ) {
              if ((at & (segment - 1)) == 0 && at + segment <= end) {
                state = MERGE(state, ((GLOBAL const State*)%4$s)[at / segment * cols + col]);
                at += segment;
              } else {
                state = STEP(state, %3$s[%2$s[at++] * cols + col]);
              }
            }
            %5$s[task] = FINISH(state);
            """;

    private static final String SEARCH = """
            FUNCTION Index lowerBound(GLOBAL const i64* keys, Index high, i64 key) {
              Index low = 0;
              while (low < high) {
                const Index probe = low + (high - low) / 2;
                if (keys[probe] < key) low = probe + 1;
                else high = probe;
              }
              return low;
            }
            """;

    private ScatterTemplate() {}

    static void add(CommandList commands, Kernel.Scatter scatter) {
        if (scatter.distinct()) {
            addCopies(commands, scatter);
        } else {
            addSums(commands, scatter);
        }
    }

    private static void addCopies(CommandList commands, Kernel.Scatter scatter) {
        DType storageType = DType.signed(scatter.type().bytes());
        BufferRef result = new BufferRef.PlanBuffer(scatter.result());
        KernelSourceBuilder zeroing = commands.newSource();
        commands.add(zeroing.buildTaskLaunch(
                scatter.resultRows() * scatter.cols(), zeroing.bindOutput(storageType, result) + "[task] = 0;\n"));
        KernelSourceBuilder source = commands.newSource();
        source.declareIndex("cols", scatter.cols());
        source.declareIndex("resultRows", scatter.resultRows());
        String body = COPY.formatted(
                source.bindInput(DType.I64, new BufferRef.PlanBuffer(scatter.indices())),
                source.bindInput(storageType, new BufferRef.PlanBuffer(scatter.values())),
                source.bindOutput(storageType, result));
        commands.add(source.buildTaskLaunch(scatter.rows() * scatter.cols(), body));
    }

    private static void addSums(CommandList commands, Kernel.Scatter scatter) {
        DType type = scatter.type();
        BufferRef keys = commands.addScratch(scatter.rows() * Long.BYTES);
        BufferRef order = commands.addScratch(scatter.rows() * Long.BYTES);
        Kernel.Sort sort = new Kernel.Sort(
                DType.I64, 1, scatter.rows(), true, RankRange.all(scatter.rows()), scatter.indices(), scatter.result());
        SortTemplate.add(commands, sort, new SortTemplate.SortBuffers(keys, order));

        // A run adds up to two segments element by element and the rest as totals. This segment size minimizes the
        // additions.
        long segmentSize = Math.max(MIN_SEGMENT_SIZE, Long.highestOneBit((long) Math.sqrt(scatter.rows() / 2.0)));
        long totalCount = scatter.rows() / segmentSize * scatter.cols();
        BufferRef totals =
                commands.addScratch(Math.max(1, totalCount) * GpuReductionEmitter.stateBytes(Reduction.SUM, type));
        BufferRef values = new BufferRef.PlanBuffer(scatter.values());
        if (totalCount > 0) {
            KernelSourceBuilder source = createSumSource(commands, scatter, segmentSize);
            String body = SUM_SEGMENTS.formatted(
                    source.bindInput(DType.I64, keys),
                    source.bindInput(DType.I64, order),
                    source.bindInput(type, values),
                    source.bindOutput(type, totals));
            commands.add(source.buildTaskLaunch(totalCount, body));
        }
        KernelSourceBuilder source = createSumSource(commands, scatter, segmentSize);
        source.define(SEARCH);
        String body = SUM_RUNS.formatted(
                source.bindInput(DType.I64, keys),
                source.bindInput(DType.I64, order),
                source.bindInput(type, values),
                source.bindInput(type, totals),
                source.bindOutput(type, new BufferRef.PlanBuffer(scatter.result())));
        commands.add(source.buildTaskLaunch(scatter.resultRows() * scatter.cols(), body));
    }

    private static KernelSourceBuilder createSumSource(CommandList commands, Kernel.Scatter scatter, long segmentSize) {
        KernelSourceBuilder source = commands.newSource();
        new GpuReductionEmitter(source, Reduction.SUM, scatter.type()).defineAliases();
        source.declareIndex("rows", scatter.rows());
        source.declareIndex("cols", scatter.cols());
        source.declareIndex("segment", segmentSize);
        return source;
    }
}
