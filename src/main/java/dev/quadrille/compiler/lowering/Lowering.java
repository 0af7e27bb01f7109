package dev.quadrille.compiler.lowering;

import dev.quadrille.compiler.fusion.FusionRules;
import dev.quadrille.compiler.fusion.GemmOperandMatcher;
import dev.quadrille.compiler.fusion.IndexExpression;
import dev.quadrille.compiler.fusion.IterationSpace;
import dev.quadrille.compiler.fusion.KernelScheduler;
import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.LoopNestBuilder;
import dev.quadrille.compiler.ir.LoopTransforms;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.compiler.ir.SparseMatmul;
import dev.quadrille.compiler.trace.IrNode;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.StridedRegion;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Lowers each materialized node to the loop nests, matmul or kernel that compute its buffer. */
public final class Lowering {
    private final List<IrNode> irNodes;
    private final FusionRules fusion;
    private final KernelScheduler scheduler;

    private final boolean isHost;
    private final BitSet columnMajorCandidates;
    private final Set<Integer> columnMajorBuffers = new HashSet<>();

    /** @param columnMajorCandidates the nodes that may be stored in column-major order */
    public Lowering(
            List<IrNode> irNodes,
            FusionRules fusion,
            KernelScheduler scheduler,
            BitSet columnMajorCandidates,
            boolean isHost) {
        this.isHost = isHost;
        this.columnMajorCandidates = columnMajorCandidates;
        this.irNodes = irNodes;
        this.fusion = fusion;
        this.scheduler = scheduler;
    }

    /** The nodes that were lowered to column-major order. */
    public Set<Integer> columnMajorBuffers() {
        return Set.copyOf(columnMajorBuffers);
    }

    public void lower(int nodeIndex) {
        IrNode irNode = irNodes.get(nodeIndex);
        switch (irNode.operation()) {
            case Operation.Data _, Operation.Reshape _ -> {}
            case Operation.Reduce reduce -> {
                Sink sink = new Sink.Reduce(irNode.type(), nodeIndex, reduce.reduction(), reduce.axes());
                scheduler.add(LoopTransforms.orderLoopsByStride(buildLoopNest(irNode.operand(0), sink)), true);
            }
            case Operation.InsertSlices insertSlices -> lowerInsertSlices(nodeIndex, insertSlices.regions());
            case Operation.Matmul _ -> {
                long innerSize = irNodes.get(irNode.operand(0)).cols();
                scheduler.add(
                        new Matmul(
                                irNode.type(),
                                irNode.rows(),
                                irNode.cols(),
                                innerSize,
                                getGemmOperand(irNode, 0),
                                getGemmOperand(irNode, 1),
                                nodeIndex,
                                irNodes.get(irNode.operand(1)).rows() / innerSize),
                        true);
            }
            case Operation.SparseMatmul product ->
                scheduler.add(
                        new SparseMatmul(
                                irNode.type(),
                                irNode.rows(),
                                irNode.cols(),
                                irNodes.get(irNode.operand(0)).size(),
                                irNodes.get(irNode.operand(4)).size() - 1,
                                product.layout(),
                                getOperandBuffer(irNode, 0),
                                getOperandBuffer(irNode, 1),
                                getOperandBuffer(irNode, 2),
                                getOperandBuffer(irNode, 3),
                                getOperandBuffer(irNode, 4),
                                nodeIndex),
                        true);
            case Operation.Scan scan ->
                scheduler.add(new Kernel.Scan(
                        irNode.type(),
                        irNode.rows(),
                        irNode.cols(),
                        scan.reduction(),
                        scan.axis(),
                        getOperandBuffer(irNode, 0),
                        nodeIndex));
            case Operation.Sort sort -> {
                IrNode keys = irNodes.get(irNode.operand(0));
                scheduler.add(new Kernel.Sort(
                        keys.type(),
                        irNode.rows(),
                        irNode.cols(),
                        sort.returnsIndices(),
                        sort.ranks(),
                        getOperandBuffer(irNode, 0),
                        nodeIndex));
            }
            case Operation.Scatter scatter -> {
                long sourceRows = irNodes.get(irNode.operand(1)).rows();
                scheduler.add(new Kernel.Scatter(
                        irNode.type(),
                        sourceRows,
                        irNode.cols(),
                        irNode.rows(),
                        scatter.distinct(),
                        getOperandBuffer(irNode, 0),
                        getOperandBuffer(irNode, 1),
                        nodeIndex));
            }
            default -> {
                Sink sink = new Sink.Store(irNode.type(), nodeIndex, IndexMap.dense(irNode.rows(), irNode.cols()));
                scheduleStores(nodeIndex, List.of(buildLoopNest(nodeIndex, sink)), true);
            }
        }
    }

    private void lowerInsertSlices(int nodeIndex, List<StridedRegion> regions) {
        IrNode irNode = irNodes.get(nodeIndex);
        long writtenElementCount = 0;
        for (int piece : irNode.operands()) {
            writtenElementCount += irNodes.get(piece).size();
        }
        // Pieces that cover the result and whose sizes add up to its size cannot overlap, so they may run in any order.
        boolean disjoint = writtenElementCount == irNode.size();
        List<LoopNest> loopNests = new ArrayList<>();
        int block = findLargeBlock(nodeIndex, regions);
        if (block > 0) {
            BorderCopy border = new BorderCopy(irNode, getOperandBuffer(irNode, 0), nodeIndex);
            loopNests.addAll(border.buildLoopNests(irNodes.get(irNode.operand(block)), regions.get(block)));
            disjoint = regions.size() == 2;
        }
        for (int index = block > 0 ? 1 : 0; index < regions.size(); index++) {
            IrNode piece = irNodes.get(irNode.operand(index));
            StridedRegion region = regions.get(index);
            if (piece.size() > 0) {
                Sink sink = new Sink.Store(irNode.type(), nodeIndex, IndexMap.of(region, piece.rows(), piece.cols()));
                loopNests.add(buildLoopNest(irNode.operand(index), sink));
            }
        }
        scheduleStores(nodeIndex, loopNests, disjoint);
    }

    /** If the first piece is a whole materialized matrix, returns the index of a piece that replaces much of it; else 0. */
    private int findLargeBlock(int nodeIndex, List<StridedRegion> regions) {
        IrNode irNode = irNodes.get(nodeIndex);
        IrNode base = irNodes.get(irNode.operand(0));
        if (!isHost
                || !fusion.isMaterialized(irNode.operand(0))
                || base.isScalar()
                || base.size() != irNode.size()
                || !regions.getFirst().equals(StridedRegion.ofBlock(0, 0, irNode.cols()))) {
            return 0;
        }
        for (int index = 1; index < regions.size(); index++) {
            if (BorderCopy.isProfitable(irNode, irNodes.get(irNode.operand(index)), regions.get(index))) {
                return index;
            }
        }
        return 0;
    }

    private void scheduleStores(int nodeIndex, List<LoopNest> loopNests, boolean disjoint) {
        List<LoopNest> columnMajor = columnMajorCandidates.get(nodeIndex)
                ? ColumnMajorLayout.convertToColumnMajor(loopNests, irNodes.get(nodeIndex))
                : null;
        if (columnMajor != null) {
            columnMajorBuffers.add(nodeIndex);
        }
        (columnMajor == null ? loopNests : columnMajor).forEach(loopNest -> scheduler.add(loopNest, disjoint));
    }

    private LoopNest buildLoopNest(int source, Sink sink) {
        IterationSpace iterationSpace = IterationSpace.of(irNodes.get(source));
        LoopNestBuilder builder = new LoopNestBuilder(iterationSpace.rows(), iterationSpace.cols());
        ElementExpressionBuilder expressionBuilder =
                new ElementExpressionBuilder(irNodes, fusion, iterationSpace, builder);
        IndexExpression elementIndex = iterationSpace.identity();
        builder.addSink(
                sink,
                source == sink.buffer()
                        ? expressionBuilder.emitInlined(source, elementIndex)
                        : expressionBuilder.emitValue(source, elementIndex));
        return builder.build();
    }

    private int getOperandBuffer(IrNode irNode, int operand) {
        return fusion.getBuffer(irNode.operand(operand));
    }

    private Matmul.GemmOperand getGemmOperand(IrNode matmul, int operand) {
        Matmul.GemmOperand found = GemmOperandMatcher.findOperand(irNodes, matmul, matmul.operand(operand));
        return new Matmul.GemmOperand(
                fusion.getBuffer(found.buffer()), found.offset(), found.leadingDimension(), found.transposed());
    }
}
