package dev.quadrille.device.cpu.kernels;

import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.device.cpu.codegen.LoopArguments;
import dev.quadrille.device.cpu.codegen.LoopSpec;
import dev.quadrille.device.cpu.runtime.Worker;
import dev.quadrille.graph.ReductionAxes;
import java.util.ArrayList;
import java.util.List;

/** Runs a loop nest by calling its generated function on each block of rows. */
final class LoopStage implements BlockStage {
    /** The cost of a reduction's step or of a store, whose target is seldom in the cache, in additions. */
    private static final int SINK_COST = 6;

    /** The minimum work in a chunk of a loop nest without reductions, whose partition cannot affect its results. */
    private static final long MIN_CHUNK_WORK = 1 << 17;

    private static final long MIN_CHUNK_ELEMENTS = 1 << 11;

    /** The states of this many short rows stay in the L1 cache. */
    private static final long MAX_TRANSPOSED_REDUCTION_ROWS = 1024;

    /** An argument that is the sum of a binding, if there is one, and the value in the template. */
    private record Operand(int block, int binding, long scratchOffset) {}

    private final long columns;
    private final LoopLayout layout;
    private final int packedRows;
    private final boolean stagesTransposes;
    private final double work;
    private final KernelFunction function;
    private final long[] template;
    private final long[][] argumentsByWorker;
    private final Operand[] operands;
    private final ReductionOutput[] reductions;

    LoopStage(LoopNest nest, Partition partition, KernelBindings bindings, KernelContext context) {
        LoopLayout preferred = LoopLayout.choose(nest);
        boolean isAligned = partition.blockRows() % Partition.ALIGNMENT == 0;
        this.layout = preferred == LoopLayout.PACKED && !isAligned ? LoopLayout.DIRECT : preferred;
        LoopNestPlan plan = new LoopNestPlan(nest, layout, context.getTarget());
        LoopSpec spec = plan.getSpec();
        this.columns = nest.cols();
        this.packedRows = layout == LoopLayout.PACKED ? plan.getPackedRows() : 1;
        this.stagesTransposes = LoopNestPlan.stagesTransposes(nest, layout);
        this.work = nest.elementCount() * getElementWork(nest);
        this.function = context.addFunction(spec);
        this.template = plan.getArguments();
        this.argumentsByWorker = new long[context.getPool().getThreadCount()][];
        int inputCount = nest.inputs().size();
        this.operands = new Operand[inputCount + nest.sinks().size()];
        List<ReductionOutput> outputs = new ArrayList<>();
        for (int index = 0; index < operands.length; index++) {
            int block = LoopArguments.getBlock(index);
            Sink sink = index < inputCount ? null : nest.sinks().get(index - inputCount);
            int binding = sink == null ? bind(nest.inputs().get(index), bindings) : bindings.addBuffer(sink.buffer());
            LoopSpec.OutputSpec operand =
                    sink == null ? spec.inputs().get(index) : spec.outputs().get(index - inputCount);
            long scratchBytes = LoopArguments.getScratchBytes(operand, spec.lanes());
            operands[index] = new Operand(block, binding, bindings.reserveScratch(scratchBytes));
            if (sink instanceof Sink.Reduce reduce) {
                outputs.add(new ReductionOutput(reduce, block, nest, packedRows, partition, bindings, context));
            }
        }
        this.reductions = outputs.toArray(new ReductionOutput[0]);
    }

    /** The partition for running {@code nest} alone. */
    static Partition createPartition(LoopNest nest) {
        LoopLayout layout = LoopLayout.choose(nest);
        boolean groupsRows = layout == LoopLayout.PACKED
                || layout == LoopLayout.TRANSPOSED
                || LoopNestPlan.stagesTransposes(nest, layout);
        long minChunkElements = nest.hasOnlyStores()
                ? Math.max(MIN_CHUNK_ELEMENTS, (long) (MIN_CHUNK_WORK / getElementWork(nest)))
                : Partition.MIN_CHUNK_ELEMENTS;
        Partition partition = Partition.of(
                nest.rows(),
                nest.cols(),
                groupsRows ? Partition.ALIGNMENT : 1,
                minChunkElements,
                nest.hasReduction(ReductionAxes.EACH_COLUMN));
        return layout == LoopLayout.TRANSPOSED && nest.hasReduction(ReductionAxes.EACH_ROW)
                ? partition.withMaxBlockRows(MAX_TRANSPOSED_REDUCTION_ROWS)
                : partition;
    }

    @Override
    public double getWork() {
        return work;
    }

    @Override
    public void run(Worker worker, long scratch, long[] values, Region chunk, Region block) {
        long[] arguments = argumentsByWorker[worker.getIndex()];
        if (arguments == null) {
            arguments = template.clone();
            argumentsByWorker[worker.getIndex()] = arguments;
        }
        for (Operand operand : operands) {
            int base = operand.block + LoopArguments.BASE;
            arguments[base] = template[base] + (operand.binding < 0 ? 0 : values[operand.binding]);
            arguments[operand.block + LoopArguments.SCRATCH] = scratch + operand.scratchOffset;
        }
        for (ReductionOutput reduction : reductions) {
            reduction.bind(arguments, scratch, values, chunk, block);
        }
        long rowBegin = block.rowBegin();
        long rowEnd = block.rowEnd();
        long columnEnd = Math.min(columns, block.columnEnd());
        switch (layout) {
            case DIRECT -> callInTiles(arguments, rowBegin, rowEnd, block.columnBegin(), columnEnd);
            case TRANSPOSED -> callInTiles(arguments, block.columnBegin(), columnEnd, rowBegin, rowEnd);
            case FLAT -> call(arguments, 0, 1, rowBegin * columns, rowEnd * columns);
            case PACKED -> callPacked(arguments, rowBegin, rowEnd);
        }
    }

    @Override
    public void end(long[] values) {
        for (ReductionOutput reduction : reductions) {
            reduction.mergeParts(values);
        }
    }

    private static double getElementWork(LoopNest nest) {
        return (nest.body().getCost() + (double) SINK_COST * nest.sinks().size())
                * nest.body().getWidestBytes()
                / Double.BYTES;
    }

    private static int bind(LoopInput input, KernelBindings bindings) {
        return switch (input) {
            case LoopInput.Load load -> bindings.addBuffer(load.buffer());
            case LoopInput.Table table -> bindings.addBuffer(table.buffer());
            case LoopInput.Scalar scalar -> bindings.addScalar(scalar.slot());
            case LoopInput.Index _, LoopInput.Constant _ -> -1;
        };
    }

    private void callInTiles(long[] arguments, long rowBegin, long rowEnd, long columnBegin, long columnEnd) {
        long width = stagesTransposes ? LoopArguments.MAX_TRANSPOSED_COLUMNS : columnEnd - columnBegin;
        for (long column = columnBegin; column < columnEnd; column += width) {
            call(arguments, rowBegin, rowEnd, column, Math.min(columnEnd, column + width));
        }
    }

    /** The rows after the last whole group form a shorter row in a second call. */
    private void callPacked(long[] arguments, long rowBegin, long rowEnd) {
        long groupEnd = rowEnd / packedRows;
        long remainingRows = rowEnd - groupEnd * packedRows;
        if (rowEnd - rowBegin >= packedRows) {
            call(arguments, rowBegin / packedRows, groupEnd, 0, packedRows * columns);
            for (ReductionOutput reduction : reductions) {
                reduction.resume(arguments);
            }
        }
        if (remainingRows > 0) {
            call(arguments, groupEnd, groupEnd + 1, 0, remainingRows * columns);
        }
    }

    private void call(long[] arguments, long rowBegin, long rowEnd, long columnBegin, long columnEnd) {
        arguments[LoopArguments.ROW_BEGIN] = rowBegin;
        arguments[LoopArguments.ROW_END] = rowEnd;
        arguments[LoopArguments.COLUMN_BEGIN] = columnBegin;
        arguments[LoopArguments.COLUMN_END] = columnEnd;
        function.call(arguments);
    }
}
