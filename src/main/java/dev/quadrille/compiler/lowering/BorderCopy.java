package dev.quadrille.compiler.lowering;

import dev.quadrille.compiler.ir.CopyKernel;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.trace.IrNode;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.StridedRegion;
import java.util.List;

/** Copies the elements of a matrix that lie outside one block, when a write replaces most of that matrix. */
record BorderCopy(IrNode matrix, int sourceBuffer, int targetBuffer) {
    /** A smaller matrix is copied whole in less time than the extra loop nests take. */
    private static final long MIN_ELEMENTS = 1 << 16;

    /** Whether {@code block}, at {@code region}, has consecutive rows and columns and is worth leaving out of a copy. */
    static boolean isProfitable(IrNode matrix, IrNode block, StridedRegion region) {
        return matrix.size() >= MIN_ELEMENTS
                && 4 * block.size() >= matrix.size()
                && region.isBlock(block.rows(), block.cols(), matrix.cols());
    }

    List<LoopNest> buildLoopNests(IrNode block, StridedRegion region) {
        return Lists.map(
                CopyKernel.listBorderCopies(
                        matrix.type(), matrix.size(), matrix.cols(), block.rows(), block.cols(), region.offset()),
                copy -> copy.buildLoopNest(sourceBuffer, targetBuffer));
    }
}
