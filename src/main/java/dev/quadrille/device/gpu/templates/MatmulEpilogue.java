package dev.quadrille.device.gpu.templates;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.LoopBody;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.ProductStage;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.compiler.ir.Stage;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.device.gpu.emitter.IndexEmitter;
import dev.quadrille.device.gpu.emitter.KernelSourceBuilder;
import dev.quadrille.device.gpu.emitter.StatementEmitter;
import dev.quadrille.graph.Primitive;
import dev.quadrille.graph.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The store-only loop nests that run on a matmul's results while these are in registers. The first may be the copy to
 * the matmul's own buffer.
 */
record MatmulEpilogue(ProductStage matmul, List<LoopNest> loopNests) {
    /** The epilogue is unrolled for each accumulator of a thread, so a costlier one would compile too slowly. */
    private static final int MAX_COST = 2 * Primitive.Cost.FUNCTION;

    /** Creates an epilogue that only stores the result. */
    static MatmulEpilogue createStoreOnly(ProductStage matmul) {
        IndexMap dense = IndexMap.dense(matmul.rows(), matmul.cols());
        LoopNest copy = new LoopNest(
                matmul.rows(),
                matmul.cols(),
                List.of(createResultLoad(matmul)),
                LoopBody.of(List.of(new Term.Argument(matmul.type(), 0))),
                List.of(new Sink.Store(matmul.type(), matmul.result(), dense)));
        return new MatmulEpilogue(matmul, List.of(copy));
    }

    /** Creates an epilogue that also runs {@code next}, if that is element-wise on the result of {@code matmul}. */
    static Optional<MatmulEpilogue> tryFuse(ProductStage matmul, Stage next, boolean storesMatmul) {
        if (!(next instanceof LoopNest loopNest)
                || loopNest.rows() != matmul.rows()
                || loopNest.cols() != matmul.cols()
                || !loopNest.hasOnlyStores()
                || LoopNestLayouts.estimateCost(loopNest) > MAX_COST
                || !loopNest.inputs().contains(createResultLoad(matmul))
                || LoopNestLayouts.reads(loopNest)
                                .filter(buffer -> buffer == matmul.result())
                                .count()
                        > 1) {
            return Optional.empty();
        }
        List<LoopNest> loopNests = new ArrayList<>(storesMatmul ? createStoreOnly(matmul).loopNests : List.of());
        loopNests.add(loopNest);
        return Optional.of(new MatmulEpilogue(matmul, loopNests));
    }

    /**
     * Emits the code for {@code width} adjacent elements, starting at ({@code row}, {@code vectorCol}).
     *
     * @param element an expression for the result at position {@code v} among these
     */
    String emit(KernelSourceBuilder source, int width, String element) {
        StringBuilder code = new StringBuilder();
        for (LoopNest loopNest : loopNests) {
            List<String> arguments = loopNest.inputs().stream()
                    .map(input -> input.equals(createResultLoad(matmul))
                            ? element
                            : StatementEmitter.emitInput(source, loopNest, input))
                    .toList();
            StringBuilder elementCode = new StringBuilder();
            StringBuilder vectorStores = new StringBuilder();
            List<String> results = StatementEmitter.append(elementCode, source, loopNest.body(), arguments);
            for (int index = 0; index < results.size(); index++) {
                Sink.Store store = (Sink.Store) loopNest.sinks().get(index);
                if (width > 1
                        && IndexEmitter.isAligned(store.indexMap(), width)
                        && width * store.type().bytes() <= GpuCapabilities.MAX_ACCESS_BYTES) {
                    String values = source.createName("values");
                    code.append("%s %s[%s];\n".formatted(source.getTypeName(store.type()), values, width));
                    elementCode.append(values + "[v] = " + results.get(index) + ";\n");
                    vectorStores.append(StatementEmitter.emitVectorStore(source, loopNest, store, width, values));
                } else {
                    elementCode.append(StatementEmitter.emitStore(source, loopNest, store, results.get(index)));
                }
            }
            code.append("UNROLL for (int v = 0; v < %s; v++) {\nconst Index col = vectorCol + v;\n%s}\n%s"
                    .formatted(width, elementCode, vectorStores));
        }
        return code.toString();
    }

    private static LoopInput createResultLoad(ProductStage matmul) {
        return new LoopInput.Load(matmul.type(), matmul.result(), IndexMap.dense(matmul.rows(), matmul.cols()));
    }
}
