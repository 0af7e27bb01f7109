package dev.quadrille.device.gpu.templates;

import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.device.gpu.emitter.BufferRef;
import dev.quadrille.device.gpu.emitter.CommandList;
import dev.quadrille.device.gpu.emitter.GpuReductionEmitter;
import dev.quadrille.device.gpu.emitter.KernelSourceBuilder;
import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;

/**
 * The kernels for prefix scans. A thread scans one segment of a row or column. If there are several segments, their
 * totals are computed first and scanned recursively, which gives each segment its initial state.
 */
final class ScanTemplate {
    private static final int SEGMENT_SIZE = 32;

    /** A row or column up to this length is one segment. */
    private static final int MAX_UNSEGMENTED_LENGTH = 256;

    private static final String BODY = """
            const Index innerIndex = task %% inner, segment = task / inner %% segments;
            const Index outerIndex = task / inner / segments;
            const Index end = min((segment + 1) * segmentSize, length);
            GLOBAL State* totals = (GLOBAL State*)%s;
            State state = START();
            if (writes && segment > 0) state = totals[task - inner];
            for (Index position = segment * segmentSize; position < end; position++) {
              const Index at = (outerIndex * length + position) * inner + innerIndex;
              %s
            }
            if (!writes) totals[task] = state;
            """;

    /** A work-group's segments take at most 30 KiB of shared memory. The size is odd to avoid bank conflicts. */
    private static final int STAGED_SEGMENT_SIZE = 15;

    // In a scan along rows a work-group's segments are contiguous, so its threads load and store them with coalesced
    // accesses.
    private static final String STAGED_BODY = """
            SHARED %1$s elements[GROUP * SEGMENT];
            const Index task = GROUP_X * GROUP + THREAD, segment = task %% segments;
            const Index begin = START_OF(GROUP_X * GROUP), count = START_OF(min((GROUP_X + 1) * GROUP, tasks)) - begin;
            UNROLL for (int round = 0; round < SEGMENT; round++) {
              const int at = round * GROUP + THREAD;
              if (at < count) elements[at] = %2$s[begin + at];
            }
            BARRIER;
            if (task < tasks) {
              GLOBAL State* totals = (GLOBAL State*)%3$s;
              State state = START();
              if (writes && segment > 0) state = totals[task - 1];
              for (int at = START_OF(task) - begin, end = START_OF(task + 1) - begin; at < end; at++) {
                state = STEP(state, elements[at]);
                elements[at] = FINISH(state);
              }
              if (!writes) totals[task] = state;
            }
            BARRIER;
            for (int at = THREAD; writes && at < count; at += GROUP) %4$s[begin + at] = elements[at];
            """;

    private final CommandList commands;
    private final Kernel.Scan scan;
    private final long outer;
    private final long inner;

    // Either axis is treated as the middle axis of an outer x length x inner array.
    private ScanTemplate(CommandList commands, Kernel.Scan scan) {
        this.commands = commands;
        this.scan = scan;
        outer = scan.axis() == Axis.AXIS_1 ? scan.rows() : 1;
        inner = scan.axis() == Axis.AXIS_1 ? 1 : scan.cols();
    }

    static void add(CommandList commands, Kernel.Scan scan) {
        new ScanTemplate(commands, scan)
                .addLevel(
                        scan.axis() == Axis.AXIS_1 ? scan.cols() : scan.rows(),
                        new BufferRef.PlanBuffer(scan.source()),
                        new BufferRef.PlanBuffer(scan.result()));
    }

    private void addLevel(long length, BufferRef from, BufferRef to) {
        boolean staged = isStaged(length, from, to);
        boolean isSingleSegment = length <= (staged ? STAGED_SEGMENT_SIZE : MAX_UNSEGMENTED_LENGTH)
                || inner >= commands.hardware().residentThreads();
        long segmentSize = isSingleSegment ? length : staged ? STAGED_SEGMENT_SIZE : SEGMENT_SIZE;
        long segmentCount = Math.ceilDiv(length, segmentSize);
        long totalBytes = (isSingleSegment ? 1 : outer * segmentCount * inner)
                * GpuReductionEmitter.stateBytes(scan.reduction(), scan.type());
        BufferRef totals = commands.addScratch(totalBytes);
        if (!isSingleSegment) {
            addLaunch(length, segmentSize, from, to, totals, false);
            addLevel(segmentCount, totals, totals);
        }
        addLaunch(length, segmentSize, from, to, totals, true);
    }

    private boolean isStaged(long length, BufferRef from, BufferRef to) {
        return inner == 1
                && !from.equals(to)
                && outer * length >= commands.hardware().specializationThreshold();
    }

    private void addLaunch(
            long length, long segmentSize, BufferRef from, BufferRef to, BufferRef totals, boolean writesResult) {
        KernelSourceBuilder source = commands.newSource();
        DType type = scan.type();
        long segmentCount = Math.ceilDiv(length, segmentSize);
        new GpuReductionEmitter(source, scan.reduction(), type).defineAliases();
        source.declareIndex("length", length);
        source.declareIndex("inner", inner);
        source.declareIndex("segmentSize", segmentSize);
        source.declareIndex("segments", segmentCount);
        source.declareIndex("writes", writesResult ? 1 : 0);
        source.requireIndexRange(outer * length * inner);
        if (isStaged(length, from, to)) {
            source.defineConstant("SEGMENT", STAGED_SEGMENT_SIZE);
            source.define("#define START_OF(task) ((task) / segments * length + (task) % segments * segmentSize)");
            source.declareIndex("tasks", outer * segmentCount);
            String body = STAGED_BODY.formatted(
                    source.getTypeName(type),
                    source.bindInput(type, from),
                    source.bindOutput(type, totals),
                    source.bindOutput(type, to));
            commands.add(source.buildLaunch(
                    Math.ceilDiv(outer * segmentCount, source.hardware().groupSize()), 1, body));
            return;
        }
        // The totals are states, and are scanned in place.
        String step = from.equals(to)
                ? "state = MERGE(state, ((GLOBAL State*)%1$s)[at]);\nif (writes) ((GLOBAL State*)%2$s)[at] = state;"
                : "state = STEP(state, %1$s[at]);\nif (writes) %2$s[at] = FINISH(state);";
        String body = BODY.formatted(
                source.bindOutput(type, totals),
                step.formatted(source.bindInput(type, from), source.bindOutput(type, to)));
        commands.add(source.buildTaskLaunch(outer * segmentCount * inner, body));
    }
}
