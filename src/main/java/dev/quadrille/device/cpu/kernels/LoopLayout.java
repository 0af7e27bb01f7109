package dev.quadrille.device.cpu.kernels;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.LoopTransforms;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.ReductionAxes;

/** How the rows and columns of a loop nest map to those of its generated function, whose vectors run along rows. */
enum LoopLayout {
    DIRECT,
    /** One long row, for contiguous operands. */
    FLAT,
    /** With rows and columns exchanged. */
    TRANSPOSED,
    /** Several short rows joined into one, so that the vectors are full. */
    PACKED;

    /** Shorter rows are reduced side by side, with no horizontal operations. */
    private static final long MAX_TRANSPOSED_ROW_LENGTH = 7;

    /** The horizontal step of {@code argmin} and {@code argmax} costs more. */
    private static final long MAX_TRANSPOSED_SEARCH_LENGTH = 31;

    private static final long MIN_TRANSPOSED_ROWS = 32;
    private static final long MAX_PACKED_ROW_LENGTH = 15;
    private static final long MIN_PACKED_ROWS = 128;

    /** For longer rows, partly filled vectors cost less than gathering operands into full ones. */
    private static final long MAX_GATHERED_ROW_LENGTH = 4;

    static LoopLayout choose(LoopNest nest) {
        if (nest.rows() == 1 || nest.cols() == 1) {
            return nest.rows() == 1 ? DIRECT : TRANSPOSED;
        }
        if (nest.hasReduction(ReductionAxes.EACH_ROW)) {
            long maxLength = findsOnlyPositions(nest) ? MAX_TRANSPOSED_SEARCH_LENGTH : MAX_TRANSPOSED_ROW_LENGTH;
            return nest.cols() <= maxLength && nest.rows() >= MIN_TRANSPOSED_ROWS ? TRANSPOSED : DIRECT;
        }
        if (LoopTransforms.canFlatten(nest)) {
            return nest.cols() <= Partition.MAX_UNSPLIT_COLUMNS ? FLAT : DIRECT;
        }
        boolean needsGather = false;
        boolean hasBoundaryMaps = false;
        for (IndexMap indexMap : nest.getIndexMaps()) {
            boolean isContiguous = indexMap.isContiguous(nest.rows(), nest.cols());
            needsGather |= !isContiguous && !indexMap.rowMap().hasZeroStride();
            hasBoundaryMaps |= indexMap.hasBoundaryMaps();
        }
        boolean reducesColumns = nest.hasReduction(ReductionAxes.EACH_COLUMN);
        boolean isNarrow = nest.cols() <= MAX_PACKED_ROW_LENGTH && nest.rows() >= MIN_PACKED_ROWS;
        // In short rows, every vector of a stencil would be on the boundary.
        if (storesColumnMajor(nest) || (isNarrow && hasBoundaryMaps)) {
            return TRANSPOSED;
        }
        // The order of a reduction must not depend on which operands are fused into it.
        boolean packs = isNarrow
                && !findsPosition(nest)
                && (nest.cols() <= MAX_GATHERED_ROW_LENGTH || !(reducesColumns || needsGather));
        return packs ? PACKED : DIRECT;
    }

    private static boolean findsOnlyPositions(LoopNest nest) {
        return Lists.allMatch(nest.sinks(), LoopLayout::returnsIndex);
    }

    private static boolean returnsIndex(Sink sink) {
        return sink instanceof Sink.Reduce reduce && reduce.reduction().returnsIndex();
    }

    private static boolean findsPosition(LoopNest nest) {
        return Lists.anyMatch(nest.sinks(), LoopLayout::returnsIndex);
    }

    private static boolean storesColumnMajor(LoopNest nest) {
        for (Sink sink : nest.sinks()) {
            if (!(sink instanceof Sink.Store store && store.indexMap().rowMap().hasStride(1))) {
                return false;
            }
        }
        return true;
    }
}
