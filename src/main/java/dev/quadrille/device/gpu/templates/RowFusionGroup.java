package dev.quadrille.device.gpu.templates;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.ProductStage;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.compiler.ir.SparseMatmul;
import dev.quadrille.compiler.ir.Stage;
import dev.quadrille.graph.ReductionAxes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Stages that one launch runs row by row: one loop nest, or several stages that pass a row to each other in registers.
 *
 * @param intermediates the buffers that only these stages read, which need not be written to memory
 */
public record RowFusionGroup(List<Stage> stages, Set<Integer> intermediates) {
    /** Each pointer takes 8 bytes of the kernel argument limit, and a merge takes two pointers for each reduction. */
    static final int MAX_POINTERS = 40;

    /** Each matmul keeps its right operand in shared memory. */
    private static final int MAX_MATMULS = 2;

    long rows() {
        return stages.getFirst().rows();
    }

    /** The column count of the widest stage. */
    long cols() {
        return stages.stream().mapToLong(RowFusionGroup::getColumnCount).max().orElseThrow();
    }

    /** Whether there are several stages, in which case one subgroup must process a whole row. */
    public boolean isFused() {
        return stages.size() > 1;
    }

    /**
     * Whether {@code loopNest} is a fused stage with one column, which every thread of a subgroup computes redundantly.
     */
    boolean isSingleColumn(LoopNest loopNest) {
        return isFused() && loopNest.cols() == 1;
    }

    Stream<LoopNest> loopNests() {
        return stages.stream().filter(LoopNest.class::isInstance).map(LoopNest.class::cast);
    }

    Stream<LoopNest> multiColumnLoopNests() {
        return loopNests().filter(loopNest -> !isSingleColumn(loopNest));
    }

    public Stream<Matmul> matmuls() {
        return stages.stream().filter(Matmul.class::isInstance).map(Matmul.class::cast);
    }

    public boolean reduces(ReductionAxes axes) {
        return loopNests().anyMatch(loopNest -> loopNest.hasReduction(axes));
    }

    boolean writes(int buffer) {
        return stages.stream().flatMap(LoopNestLayouts::writes).anyMatch(written -> written == buffer);
    }

    boolean reads(int buffer) {
        return stages.stream().flatMap(LoopNestLayouts::reads).anyMatch(read -> read == buffer);
    }

    /** The distinct loads from memory whose index depends on the column. */
    Stream<LoopInput.Load> multiColumnLoads() {
        return multiColumnLoopNests()
                .flatMap(LoopNestLayouts::loads)
                .filter(load ->
                        !writes(load.buffer()) && !load.indexMap().columnMap().hasZeroStride())
                .distinct();
    }

    /** The stores to memory whose index depends on the column. */
    Stream<Sink.Store> multiColumnStores() {
        return multiColumnLoopNests()
                .flatMap(LoopNestLayouts::stores)
                .filter(store -> !intermediates.contains(store.buffer()));
    }

    /** Whether each thread reads, from earlier stages, only elements that it computed itself. */
    boolean staysInRegisters() {
        List<Integer> written = stages.stream().flatMap(LoopNestLayouts::writes).toList();
        if (Set.copyOf(written).size() < written.size()
                || LoopNestLayouts.countPointers(stages) > MAX_POINTERS
                || matmuls().count() > MAX_MATMULS
                || matmuls().anyMatch(matmul -> matmul.pageCount() > 1)
                || stages.stream().anyMatch(SparseMatmul.class::isInstance)) {
            return false;
        }
        Map<Integer, Long> registerWidths = new HashMap<>();
        for (Stage stage : stages) {
            long registerLoadCount = stage instanceof LoopNest loopNest
                    ? LoopNestLayouts.loads(loopNest)
                            .filter(load -> isInRegisters(loopNest, load, registerWidths))
                            .count()
                    : 0;
            if (LoopNestLayouts.reads(stage).filter(written::contains).count() > registerLoadCount) {
                return false;
            }
            recordRegisterWidths(stage, registerWidths);
        }
        return true;
    }

    static long getColumnCount(Stage stage) {
        return switch (stage) {
            case LoopNest loopNest -> loopNest.cols();
            case ProductStage product -> product.cols();
        };
    }

    private boolean isInRegisters(LoopNest loopNest, LoopInput.Load load, Map<Integer, Long> registerWidths) {
        Long width = registerWidths.get(load.buffer());
        return width != null
                && (width == 1 || width == loopNest.cols())
                && load.indexMap().equals(IndexMap.dense(rows(), width));
    }

    private void recordRegisterWidths(Stage stage, Map<Integer, Long> registerWidths) {
        switch (stage) {
            case ProductStage product -> registerWidths.put(product.result(), product.cols());
            case LoopNest loopNest -> {
                for (Sink sink : loopNest.sinks()) {
                    if (sink instanceof Sink.Store store
                            && store.indexMap().equals(IndexMap.dense(rows(), loopNest.cols()))) {
                        registerWidths.put(sink.buffer(), loopNest.cols());
                    } else if (sink instanceof Sink.Reduce reduce && reduce.axes() == ReductionAxes.EACH_ROW) {
                        registerWidths.put(sink.buffer(), 1L);
                    }
                }
            }
        }
    }
}
