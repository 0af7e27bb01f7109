package dev.quadrille.compiler;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.LoopTransforms;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.Stage;
import dev.quadrille.compiler.trace.SizeTable;
import dev.quadrille.graph.Lists;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Converts the plan of a resizable graph to that of a graph with an equal key and other sizes, without planning again. */
public final class PlanResizer {
    private final SizeTable oldSizes;
    private final SizeTable newSizes;

    private PlanResizer(SizeTable oldSizes, SizeTable newSizes) {
        this.oldSizes = oldSizes;
        this.newSizes = newSizes;
    }

    /** Replaces each of {@code oldSizes} in {@code plan} by the one of {@code newSizes} that has the same number. */
    public static Plan resize(Plan plan, SizeTable oldSizes, SizeTable newSizes) {
        if (oldSizes.hasSameSizes(newSizes)) {
            return plan;
        }
        return new Plan(
                Lists.map(plan.kernels(), new PlanResizer(oldSizes, newSizes)::resizeKernel),
                plan.outputBuffers(),
                plan.columnMajorBuffers(),
                plan.lastUses(),
                plan.materializationCandidates());
    }

    private Kernel resizeKernel(Kernel kernel) {
        Kernel.Fused fused = (Kernel.Fused) kernel;
        Set<Kernel.Local> locals = new LinkedHashSet<>();
        for (Kernel.Local local : fused.locals()) {
            locals.add(new Kernel.Local(local.type(), local.buffer(), mapSize(local.width())));
        }
        return new Kernel.Fused(
                Lists.map(fused.stages(), this::resizeStage),
                locals,
                Lists.map(fused.epilogue(), this::resizeLoopNest));
    }

    private Stage resizeStage(Stage stage) {
        if (stage instanceof Matmul matmul) {
            return new Matmul(
                    matmul.type(),
                    mapSize(matmul.rows()),
                    mapSize(matmul.cols()),
                    mapSize(matmul.innerSize()),
                    resizeOperand(matmul.left()),
                    resizeOperand(matmul.right()),
                    matmul.result());
        }
        return resizeLoopNest((LoopNest) stage);
    }

    private LoopNest resizeLoopNest(LoopNest nest) {
        return LoopTransforms.reindex(
                nest, mapSize(nest.rows()), mapSize(nest.cols()), this::resizeIndexMap, UnaryOperator.identity());
    }

    private IndexMap resizeIndexMap(IndexMap indexMap) {
        IndexMap.Affine affine = (IndexMap.Affine) indexMap;
        return new IndexMap.Affine(
                requireZero(affine.offset()), mapSize(affine.rowStride()), mapSize(affine.columnStride()));
    }

    private Matmul.GemmOperand resizeOperand(Matmul.GemmOperand operand) {
        return new Matmul.GemmOperand(
                operand.buffer(),
                requireZero(operand.offset()),
                mapSize(operand.leadingDimension()),
                operand.transposed());
    }

    private long mapSize(long size) {
        int number = oldSizes.indexOf(size);
        if (number < 0) {
            throw new IllegalStateException("a resizable plan has the size " + size + ", which is not in its table");
        }
        return newSizes.get(number);
    }

    private static long requireZero(long offset) {
        if (offset != 0) {
            throw new IllegalStateException("a resizable plan has the offset " + offset);
        }
        return 0;
    }
}
