package dev.quadrille.device.gpu.templates;

import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.device.gpu.emitter.BufferRef;
import dev.quadrille.device.gpu.emitter.CommandList;
import dev.quadrille.device.gpu.emitter.GpuReductionEmitter;
import dev.quadrille.device.gpu.emitter.KernelSourceBuilder;
import dev.quadrille.device.gpu.emitter.StatementEmitter;
import java.util.List;

/**
 * The kernel that merges the partial states of reductions in a fixed order. With one work-group it also runs the small
 * loop nests that follow.
 */
final class MergeTemplate {
    /** The partial states of a reduction: {@code count} rows of {@code resultCount} states. */
    record Partials(Sink.Reduce reduce, BufferRef states, long count, long resultCount) {}

    /** Up to this many states, merging in one work-group is faster than an additional launch. */
    private static final long MAX_STATES_FOR_ONE_GROUP = 8192;

    private static final int STATES_PER_THREAD = 4;

    private MergeTemplate() {}

    static boolean fitsOneGroup(List<Partials> reductions) {
        return reductions.stream()
                        .mapToLong(partials -> partials.count() * partials.resultCount())
                        .sum()
                <= MAX_STATES_FOR_ONE_GROUP;
    }

    /** Adds the launch. The {@code loopNests} have only store sinks. */
    static void add(CommandList commands, List<Partials> reductions, List<LoopNest> loopNests) {
        KernelSourceBuilder source = commands.newSource();
        int groupSize = source.hardware().groupSize();
        StringBuilder body = new StringBuilder();
        long groupCount = 1;
        for (Partials partials : reductions) {
            // The merge order depends only on the partials, so fusing loop nests does not change the result's bits.
            int span = fitsOneGroup(List.of(partials))
                    ? LaunchSizes.ceilPowerOfTwo(partials.resultCount(), groupSize)
                    : groupSize
                            / LaunchSizes.ceilPowerOfTwo(Math.ceilDiv(partials.count(), STATES_PER_THREAD), groupSize);
            groupCount = Math.max(groupCount, Math.ceilDiv(partials.resultCount(), span));
            body.append(emitMerge(source, partials, span));
        }
        for (LoopNest loopNest : loopNests) {
            body.append(emitEpilogue(source, loopNest));
        }
        commands.add(source.buildLaunch(loopNests.isEmpty() ? groupCount : 1, 1, body.toString()));
    }

    // A work-group processes span results at a time, and GROUP / span threads share the partials of each.
    private static String emitMerge(KernelSourceBuilder source, Partials partials, int span) {
        Sink.Reduce reduce = partials.reduce();
        GpuReductionEmitter reducer = new GpuReductionEmitter(source, reduce.reduction(), reduce.type());
        String spanName = source.declareIndex(source.createName("span"), span);
        source.requireIndexRange(partials.count() * partials.resultCount());
        return """
                for (Index first = GROUP_X * %1$s; first < %2$s; first += GROUPS_X * %1$s) {
                  const Index at = first + (THREAD & (%1$s - 1));
                  %3$s state = start%3$s();
                  for (Index partial = THREAD / %1$s; at < %2$s && partial < %4$s; partial += GROUP / %1$s) {
                    state = merge%3$s(state, ((GLOBAL const %3$s*)%5$s)[partial * %2$s + at]);
                  }
                  %6$s
                  if (THREAD < %1$s && at < %2$s) %7$s[at] = finish%3$s(state);
                }
                """.formatted(
                        spanName,
                        source.declareIndex(source.createName("results"), partials.resultCount()),
                        reducer.stateName(),
                        source.declareIndex(source.createName("partials"), partials.count()),
                        source.bindInput(reduce.type(), partials.states()),
                        reducer.emitAllReduce("state", spanName, "GROUP"),
                        source.bindOutput(reduce.type(), new BufferRef.PlanBuffer(reduce.buffer())));
    }

    private static String emitEpilogue(KernelSourceBuilder source, LoopNest loopNest) {
        List<String> arguments = loopNest.inputs().stream()
                .map(input -> StatementEmitter.emitInput(source, loopNest, input))
                .toList();
        return """
                GLOBAL_BARRIER;
                for (Index element = THREAD; element < %1$s; element += GROUP) {
                  const Index row = element / %2$s, col = element - row * %2$s;
                  %3$s
                }
                """.formatted(
                        source.declareIndex(source.createName("elements"), loopNest.elementCount()),
                        source.declareIndex(source.createName("cols"), loopNest.cols()),
                        StatementEmitter.emitElement(source, loopNest, arguments));
    }
}
