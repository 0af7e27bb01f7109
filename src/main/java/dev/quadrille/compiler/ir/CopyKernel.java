package dev.quadrille.compiler.ir;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.StridedRegion;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A strided copy of {@code rows x cols} elements from buffer {@link #SOURCE} to buffer {@link #TARGET}. */
public record CopyKernel(DType type, long rows, long cols, StridedRegion from, StridedRegion to) {
    public static final int SOURCE = 0;
    public static final int TARGET = 1;

    /**
     * The copies of the elements outside a block of {@code blockRows x blockCols} at the index {@code offset}, between
     * two row-major matrices of {@code size} elements and {@code width} columns. They are the elements before the block,
     * the gaps between its rows, and those after it.
     */
    public static List<CopyKernel> listBorderCopies(
            DType type, long size, long width, long blockRows, long blockCols, long offset) {
        long end = offset + (blockRows - 1) * width + blockCols;
        List<CopyKernel> copies = new ArrayList<>(3);
        addCopy(copies, type, 1, offset, StridedRegion.ofBlock(0, 0, width));
        addCopy(copies, type, blockRows - 1, width - blockCols, StridedRegion.ofBlock(0, offset + blockCols, width));
        addCopy(copies, type, 1, size - end, StridedRegion.ofBlock(0, end, width));
        return copies;
    }

    private static void addCopy(List<CopyKernel> copies, DType type, long rows, long cols, StridedRegion region) {
        if (rows > 0 && cols > 0) {
            copies.add(new CopyKernel(type, rows, cols, region, region));
        }
    }

    /** Builds the kernel, which is a single loop nest and needs no plan. */
    public Kernel build() {
        return new Kernel.Fused(List.of(buildLoopNest(SOURCE, TARGET)), Set.of(), List.of());
    }

    /** Builds the loop nest that copies between the buffers {@code source} and {@code target} of a plan. */
    public LoopNest buildLoopNest(int source, int target) {
        LoopNestBuilder builder = new LoopNestBuilder(rows, cols);
        builder.addSink(
                new Sink.Store(type, target, IndexMap.of(to, rows, cols)),
                builder.addInput(new LoopInput.Load(type, source, IndexMap.of(from, rows, cols))));
        return builder.build();
    }
}
