package dev.quadrille.device.cpu.blas;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.quadrille.graph.DType;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** The row-major CBLAS products, on raw addresses. The handles for a precision are linked on first use. */
final class Cblas {
    private static final int ROW_MAJOR = 101;
    private static final int NO_TRANSPOSE = 111;
    private static final int TRANSPOSE = 112;
    private static final int UPPER = 121;

    /** A matrix operand: the address of its first element, its leading dimension and its transposition. */
    record BlasOperand(long address, int leadingDimension, boolean transposed) {
        int getTransposeFlag() {
            return transposed ? TRANSPOSE : NO_TRANSPOSE;
        }
    }

    private static final class F32Handles {
        static final MethodHandle GEMM = linkGemm("cblas_sgemm", JAVA_FLOAT);
        static final MethodHandle SYRK = linkSyrk("cblas_ssyrk", JAVA_FLOAT);
    }

    private static final class F64Handles {
        static final MethodHandle GEMM = linkGemm("cblas_dgemm", JAVA_DOUBLE);
        static final MethodHandle SYRK = linkSyrk("cblas_dsyrk", JAVA_DOUBLE);
    }

    private Cblas() {}

    /** C = AB, with C dense. */
    static void multiply(DType type, int rows, int cols, int innerSize, BlasOperand a, BlasOperand b, long c) {
        try {
            (type == DType.F32 ? F32Handles.GEMM : F64Handles.GEMM)
                    .invokeExact(
                            ROW_MAJOR,
                            a.getTransposeFlag(),
                            b.getTransposeFlag(),
                            rows,
                            cols,
                            innerSize,
                            1.0,
                            a.address,
                            a.leadingDimension,
                            b.address,
                            b.leadingDimension,
                            0.0,
                            c,
                            cols);
        } catch (Throwable cause) {
            throw OpenBlas.wrapFailure(cause);
        }
    }

    /** The upper triangle of C = AA' + beta C, with C dense. */
    static void multiplyByTranspose(DType type, int size, int innerSize, BlasOperand a, double beta, long c) {
        try {
            (type == DType.F32 ? F32Handles.SYRK : F64Handles.SYRK)
                    .invokeExact(
                            ROW_MAJOR,
                            UPPER,
                            a.getTransposeFlag(),
                            size,
                            innerSize,
                            1.0,
                            a.address,
                            a.leadingDimension,
                            beta,
                            c,
                            size);
        } catch (Throwable cause) {
            throw OpenBlas.wrapFailure(cause);
        }
    }

    private static MethodHandle linkGemm(String name, MemoryLayout scalarLayout) {
        return linkWithDoubleScalars(
                name,
                scalarLayout,
                FunctionDescriptor.ofVoid(
                        JAVA_INT,
                        JAVA_INT,
                        JAVA_INT,
                        JAVA_INT,
                        JAVA_INT,
                        JAVA_INT,
                        scalarLayout,
                        JAVA_LONG,
                        JAVA_INT,
                        JAVA_LONG,
                        JAVA_INT,
                        scalarLayout,
                        JAVA_LONG,
                        JAVA_INT));
    }

    private static MethodHandle linkSyrk(String name, MemoryLayout scalarLayout) {
        return linkWithDoubleScalars(
                name,
                scalarLayout,
                FunctionDescriptor.ofVoid(
                        JAVA_INT,
                        JAVA_INT,
                        JAVA_INT,
                        JAVA_INT,
                        JAVA_INT,
                        scalarLayout,
                        JAVA_LONG,
                        JAVA_INT,
                        scalarLayout,
                        JAVA_LONG,
                        JAVA_INT));
    }

    // Casts the scalar parameters to double, so that both precisions have one Java signature.
    private static MethodHandle linkWithDoubleScalars(
            String name, MemoryLayout scalarLayout, FunctionDescriptor signature) {
        MemoryLayout[] widened = signature.argumentLayouts().stream()
                .map(layout -> layout.equals(scalarLayout) ? JAVA_DOUBLE : layout)
                .toArray(MemoryLayout[]::new);
        return MethodHandles.explicitCastArguments(
                OpenBlas.linkFunction(name, signature),
                FunctionDescriptor.ofVoid(widened).toMethodType());
    }
}
