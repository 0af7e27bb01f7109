package dev.quadrille.compiler;

import dev.quadrille.compiler.ir.BufferAccess;
import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.Instruction;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.LoopBody;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.compiler.ir.SparseMatmul;
import dev.quadrille.compiler.ir.Stage;
import dev.quadrille.compiler.trace.IrNode;
import dev.quadrille.graph.Axis;
import dev.quadrille.graph.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A human-readable description of a kernel.
 *
 * @param stages one line for each stage, listing its fused operations
 * @param bytes a lower bound on its memory traffic
 * @param productFlops the floating-point operations of its matrix products
 */
public record KernelSummary(List<String> stages, long bytes, double productFlops) {
    /** Summarizes {@code kernel}; {@code irNodes} gives the sizes of its buffers. */
    public static KernelSummary of(Kernel kernel, List<IrNode> irNodes) {
        List<String> stages = new ArrayList<>();
        double flops = 0;
        Map<Integer, Long> accessCounts = new HashMap<>();
        switch (kernel) {
            case Kernel.Fused fused -> {
                for (Stage stage : BufferAccess.getAllStages(fused)) {
                    stages.add(describe(stage));
                    countAccesses(stage, accessCounts);
                    flops += stage instanceof Matmul matmul
                            ? 2.0 * matmul.rows() * matmul.cols() * matmul.innerSize()
                            : 0;
                }
                fused.locals().forEach(local -> accessCounts.remove(local.buffer()));
            }
            case Kernel.Scan scan ->
                stages.add(formatShape(scan.rows(), scan.cols()) + ": cumulative " + formatEnum(scan.reduction())
                        + (scan.axis() == Axis.AXIS_0 ? " along axis 0" : " along axis 1"));
            case Kernel.Sort sort -> stages.add(formatShape(sort.rows(), sort.cols()) + ": sort each row");
            case Kernel.Scatter scatter -> stages.add(formatShape(scatter.rows(), scatter.cols()) + ": scatter rows");
        }
        if (!(kernel instanceof Kernel.Fused)) {
            BufferAccess.getAccessSet(kernel)
                    .forEach(buffer ->
                            accessCounts.put(buffer, irNodes.get(buffer).size()));
        }
        long bytes = 0;
        for (Map.Entry<Integer, Long> access : accessCounts.entrySet()) {
            IrNode buffer = irNodes.get(access.getKey());
            bytes += Math.min(access.getValue(), buffer.size()) * buffer.type().bytes();
        }
        return new KernelSummary(List.copyOf(stages), bytes, flops);
    }

    private static void countAccesses(Stage stage, Map<Integer, Long> accessCounts) {
        switch (stage) {
            case SparseMatmul sparse ->
                BufferAccess.getAccessSet(new Kernel.Fused(List.of(sparse), Set.of(), List.of()))
                        .forEach(buffer -> accessCounts.merge(
                                buffer, Math.max(sparse.entryCount(), sparse.rows()) * sparse.cols(), Long::sum));
            case Matmul matmul -> {
                accessCounts.merge(matmul.left().buffer(), matmul.rows() * matmul.innerSize(), Long::sum);
                accessCounts.merge(
                        matmul.right().buffer(), matmul.pageCount() * matmul.innerSize() * matmul.cols(), Long::sum);
                accessCounts.merge(matmul.result(), matmul.rows() * matmul.cols(), Long::sum);
            }
            case LoopNest loopNest -> {
                for (LoopInput input : loopNest.inputs()) {
                    if (input instanceof LoopInput.Load(var _, int buffer, IndexMap indexMap)) {
                        long rowCount = indexMap.rowMap().hasZeroStride() ? 1 : loopNest.rows();
                        accessCounts.merge(
                                buffer,
                                rowCount * (indexMap.columnMap().hasZeroStride() ? 1 : loopNest.cols()),
                                Long::sum);
                    } else if (input instanceof LoopInput.Table table) {
                        accessCounts.merge(table.buffer(), loopNest.elementCount(), Long::sum);
                    }
                }
                loopNest.sinks().forEach(sink -> accessCounts.merge(sink.buffer(), loopNest.elementCount(), Long::sum));
            }
        }
    }

    private static String describe(Stage stage) {
        return switch (stage) {
            case SparseMatmul sparse ->
                formatShape(sparse.rows(), sparse.cols()) + " " + sparse.type() + ": sparse product with "
                        + sparse.entryCount() + " entries";
            case Matmul matmul ->
                formatShape(matmul.rows(), matmul.cols()) + " " + matmul.type() + ": "
                        + (matmul.pageCount() > 1
                                ? matmul.pageCount() + " products"
                                : matmul.isSymmetric() ? "symmetric product" : "product")
                        + " with inner size "
                        + matmul.innerSize();
            case LoopNest loopNest ->
                formatShape(loopNest.rows(), loopNest.cols()) + " "
                        + loopNest.sinks().getFirst().type() + ": " + describeOperations(loopNest.body())
                        + " -> "
                        + loopNest.sinks().stream().map(KernelSummary::describe).collect(Collectors.joining(", "));
        };
    }

    private static String describe(Sink sink) {
        if (!(sink instanceof Sink.Reduce reduce)) {
            return "store";
        }
        return formatEnum(reduce.reduction()) + " of " + formatEnum(reduce.axes());
    }

    private static String describeOperations(LoopBody body) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        for (Instruction instruction : body.instructions()) {
            if (instruction instanceof Instruction.Apply(var _, Primitive primitive, var _)) {
                counts.merge(formatEnum(primitive), 1, Integer::sum);
            } else if (instruction instanceof Instruction.Lookup) {
                counts.merge("gather", 1, Integer::sum);
            }
        }
        return counts.isEmpty()
                ? "read"
                : counts.entrySet().stream()
                        .map(count -> count.getValue() == 1 ? count.getKey() : count.getValue() + " " + count.getKey())
                        .collect(Collectors.joining(", "));
    }

    private static String formatShape(long rows, long cols) {
        return rows + " x " + cols;
    }

    private static String formatEnum(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
