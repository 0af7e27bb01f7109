package dev.quadrille.compiler.ir;

import dev.quadrille.graph.Lists;
import dev.quadrille.graph.ReductionAxes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Computes the read and write sets of stages and kernels, as buffer indices. */
public final class BufferAccess {
    private BufferAccess() {}

    public static Set<Integer> getReadSet(Stage stage) {
        Set<Integer> buffers = new BufferSet();
        switch (stage) {
            case SparseMatmul sparse -> buffers.addAll(sparse.getInputBuffers());
            case Matmul matmul ->
                buffers.addAll(List.of(matmul.left().buffer(), matmul.right().buffer()));
            case LoopNest loopNest -> {
                for (LoopInput input : loopNest.inputs()) {
                    if (input instanceof LoopInput.Load load) {
                        buffers.add(load.buffer());
                    } else if (input instanceof LoopInput.Table table) {
                        buffers.add(table.buffer());
                    }
                }
            }
        }
        return buffers;
    }

    public static Set<Integer> getWriteSet(Stage stage) {
        Set<Integer> buffers = new BufferSet();
        switch (stage) {
            case ProductStage product -> buffers.add(product.result());
            case LoopNest loopNest -> loopNest.sinks().forEach(sink -> buffers.add(sink.buffer()));
        }
        return buffers;
    }

    public static Set<Integer> getReadSet(Kernel kernel) {
        Set<Integer> buffers = new BufferSet();
        switch (kernel) {
            case Kernel.Fused fused -> getAllStages(fused).forEach(stage -> buffers.addAll(getReadSet(stage)));
            case Kernel.Scan scan -> buffers.add(scan.source());
            case Kernel.Sort sort -> buffers.add(sort.source());
            case Kernel.Scatter scatter -> buffers.addAll(List.of(scatter.indices(), scatter.values()));
        }
        return buffers;
    }

    public static Set<Integer> getWriteSet(Kernel kernel) {
        Set<Integer> buffers = new BufferSet();
        switch (kernel) {
            case Kernel.Fused fused -> getAllStages(fused).forEach(stage -> buffers.addAll(getWriteSet(stage)));
            case Kernel.Scan scan -> buffers.add(scan.result());
            case Kernel.Sort sort -> buffers.add(sort.result());
            case Kernel.Scatter scatter -> buffers.add(scatter.result());
        }
        return buffers;
    }

    public static Set<Integer> getAccessSet(Kernel kernel) {
        Set<Integer> buffers = getReadSet(kernel);
        buffers.addAll(getWriteSet(kernel));
        return buffers;
    }

    /** Returns the stages of {@code kernel}, followed by its epilogue. */
    public static List<Stage> getAllStages(Kernel.Fused kernel) {
        List<Stage> stages = new ArrayList<>(kernel.stages());
        stages.addAll(kernel.epilogue());
        return stages;
    }

    /** Whether row r of {@code stage} accesses only row r of {@code buffer}, viewed as having {@code width} columns. */
    public static boolean isRowLocal(Stage stage, int buffer, long width) {
        return switch (stage) {
            case SparseMatmul sparse -> !sparse.getInputBuffers().contains(buffer);
            case Matmul matmul -> {
                Matmul.GemmOperand left = matmul.left();
                boolean isLeftRowLocal = !left.transposed()
                        && left.leadingDimension() == width
                        && left.offset() + matmul.innerSize() <= width;
                yield matmul.right().buffer() != buffer && (left.buffer() != buffer || isLeftRowLocal);
            }
            case LoopNest loopNest ->
                Lists.allMatch(loopNest.inputs(), input -> isRowLocal(loopNest, input, buffer, width))
                        && Lists.allMatch(loopNest.sinks(), sink -> isRowLocal(loopNest, sink, buffer, width));
        };
    }

    private static boolean isRowLocal(LoopNest loopNest, LoopInput input, int buffer, long width) {
        return switch (input) {
            case LoopInput.Load load ->
                load.buffer() != buffer || load.indexMap().isRowLocal(loopNest.rows(), loopNest.cols(), width);
            case LoopInput.Table table -> table.buffer() != buffer;
            case LoopInput.Index _, LoopInput.Scalar _, LoopInput.Constant _ -> true;
        };
    }

    private static boolean isRowLocal(LoopNest loopNest, Sink sink, int buffer, long width) {
        return sink.buffer() != buffer
                || switch (sink) {
                    case Sink.Store store -> store.indexMap().isRowLocal(loopNest.rows(), loopNest.cols(), width);
                    case Sink.Reduce reduce -> reduce.axes() == ReductionAxes.EACH_ROW;
                };
    }
}
