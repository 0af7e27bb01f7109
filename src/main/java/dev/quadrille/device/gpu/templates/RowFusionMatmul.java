package dev.quadrille.device.gpu.templates;

import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.device.gpu.emitter.BufferRef;
import dev.quadrille.device.gpu.emitter.GpuPrimitiveEmitter;
import dev.quadrille.device.gpu.emitter.KernelSourceBuilder;
import dev.quadrille.device.gpu.emitter.VectorizedAccess;
import dev.quadrille.graph.DType;

/**
 * Emits a matmul inside a row fusion group. The small right operand is in shared memory, and each lane accumulates its
 * own elements of a result row.
 */
final class RowFusionMatmul {
    private RowFusionMatmul() {}

    /** Appends the code to {@code sections}, and returns the name of the lane's result array. */
    static String append(
            KernelSourceBuilder source,
            RowFusionSections sections,
            RowFusionTiling tiling,
            Matmul matmul,
            String cols) {
        DType type = matmul.type();
        Matmul.GemmOperand left = matmul.left();
        String innerSize = source.declareIndex(source.createName("innerSize"), matmul.innerSize());
        String operand = source.createName("operand");
        String results = source.createName("matmul");
        source.declare("SHARED %s %s[%s];"
                .formatted(
                        VectorizedAccess.defineType(source, type, tiling.width()),
                        operand,
                        RowFusionTiling.MAX_OPERAND_ELEMENTS / tiling.width()));
        sections.prologue.append(
                """
                for (int at = THREAD; at < %1$s * VECTORS * lanes * WIDTH; at += GROUP) {
                  const Index inner = at / (VECTORS * lanes * WIDTH), col = at %% (VECTORS * lanes * WIDTH);
                  %2$s[at / WIDTH].at[at %% WIDTH] = col < %3$s ? *(%4$s) : 0;
                }
                BARRIER;
                """.formatted(innerSize, operand, cols, emitPointer(source, matmul, matmul.right(), "inner", "col")));

        int width = tiling.width();
        boolean aligned = !left.transposed()
                && matmul.innerSize() % width == 0
                && left.offset() % width == 0
                && left.leadingDimension() % width == 0;
        int stride = aligned ? width : 1;
        sections.arithmetic.append("""
                %1$s %2$s[VECTORS * WIDTH];
                UNROLL for (int v = 0; v < VECTORS * WIDTH; v++) %2$s[v] = 0;
                for (Index inner = 0; inBounds && inner < %3$s; inner += %4$s) {
                  %1$s left[%4$s], right[WIDTH];
                  %5$s(left, %6$s);
                  UNROLL for (int d = 0; d < %4$s; d++) {
                    UNROLL for (int k = 0; k < VECTORS; k++) {
                      %7$s(right, %8$s[((inner + d) * VECTORS + k) * lanes + lane].at);
                      UNROLL for (int v = 0; v < WIDTH; v++) %2$s[k * WIDTH + v] = %9$s;
                    }
                  }
                }
                """.formatted(
                source.getTypeName(type),
                results,
                innerSize,
                stride,
                VectorizedAccess.defineLoad(source, type, stride),
                emitPointer(source, matmul, left, "row", "inner"),
                VectorizedAccess.defineSharedLoad(source, type, width),
                operand,
                new GpuPrimitiveEmitter(source)
                        .emitMultiplyAdd(type, "left[d]", "right[v]", results + RowFusionSections.ELEMENT_SUBSCRIPT)));
        return results;
    }

    private static String emitPointer(
            KernelSourceBuilder source, Matmul matmul, Matmul.GemmOperand operand, String row, String col) {
        long longestSide = Math.max(matmul.innerSize(), operand.transposed() ? matmul.cols() : matmul.rows());
        source.requireIndexRange(operand.offset() + operand.leadingDimension() * longestSide);
        return "%s + (%s + %s * %s + %s)"
                .formatted(
                        source.bindInput(matmul.type(), new BufferRef.PlanBuffer(operand.buffer())),
                        source.declareIndex(source.createName("offset"), operand.offset()),
                        operand.transposed() ? col : row,
                        source.declareIndex(source.createName("leading"), operand.leadingDimension()),
                        operand.transposed() ? row : col);
    }
}
