package dev.quadrille.device.cuda;

import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.device.Executable;
import dev.quadrille.device.ExecutionFrame;
import dev.quadrille.device.Factorizer;
import dev.quadrille.device.gpu.GpuHeap;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.util.stream.LongStream;

/** Matmuls and triangular solves with cuBLAS in its default mode, which uses neither TF32 nor atomics. */
final class Cublas {
    private static final int ALLOCATION_FAILED = 3;
    private static final int SIDE_LEFT = 0;

    private final CudaStream stream;
    private final CudaEventTimer timer;
    private final NativeLibrary library;
    private long handle;

    Cublas(CudaStream stream, CudaEventTimer timer, SymbolLookup symbols) {
        this.stream = stream;
        this.timer = timer;
        library = new NativeLibrary(
                symbols,
                (self, function, status) -> new QuadrilleException(
                        status == ALLOCATION_FAILED ? ErrorCode.OUT_OF_MEMORY : ErrorCode.BLAS_FAILURE,
                        "matmul",
                        function + " failed: " + self.callForString("cublasGetStatusString", status)));
    }

    static boolean supports(Matmul matmul) {
        long maxExtent = LongStream.of(
                        matmul.rows(),
                        matmul.cols(),
                        matmul.innerSize(),
                        matmul.left().leadingDimension(),
                        matmul.right().leadingDimension())
                .max()
                .orElseThrow();
        return matmul.type().isFloating() && maxExtent <= Integer.MAX_VALUE;
    }

    // cuBLAS is column-major, so it computes the transposed result: transpose(right) * transpose(left).
    Executable prepare(Matmul matmul) {
        DType type = matmul.type();
        MemorySegment zero = allocateScalar(type, 0);
        MemorySegment one = allocateScalar(type, 1);
        return frame -> {
            long right = getOperandAddress(frame, matmul.right(), type);
            long left = getOperandAddress(frame, matmul.left(), type);
            long result = GpuHeap.getAddress(frame.getBuffer(matmul.result()));
            ensureInitialized();
            timer.recordEvent();
            if (matmul.pageCount() > 1) {
                multiplyBatch(matmul, left, right, result, one, zero);
                timer.recordEvent();
                return;
            }
            library.call(
                    type == DType.F32 ? "cublasSgemm_v2" : "cublasDgemm_v2",
                    handle,
                    matmul.right().transposed() ? 1 : 0,
                    matmul.left().transposed() ? 1 : 0,
                    (int) matmul.cols(),
                    (int) matmul.rows(),
                    (int) matmul.innerSize(),
                    one,
                    right,
                    (int) matmul.right().leadingDimension(),
                    left,
                    (int) matmul.left().leadingDimension(),
                    zero,
                    result,
                    (int) matmul.cols());
            timer.recordEvent();
        };
    }

    private void multiplyBatch(
            Matmul matmul, long left, long right, long result, MemorySegment one, MemorySegment zero) {
        library.call(
                matmul.type() == DType.F32 ? "cublasSgemmStridedBatched" : "cublasDgemmStridedBatched",
                handle,
                0,
                0,
                (int) matmul.cols(),
                (int) matmul.getPageRows(),
                (int) matmul.innerSize(),
                one,
                right,
                (int) matmul.right().leadingDimension(),
                matmul.innerSize() * matmul.right().leadingDimension(),
                left,
                (int) matmul.left().leadingDimension(),
                matmul.getPageRows() * matmul.left().leadingDimension(),
                zero,
                result,
                (int) matmul.cols(),
                matmul.getPageRows() * matmul.cols(),
                (int) matmul.pageCount());
    }

    /** Solves a triangular system in place in {@code rightHandSides}. */
    void solveTriangular(
            Factorizer.Routine triangle,
            Factorizer.ColumnMajorMatrix matrix,
            Factorizer.ColumnMajorMatrix rightHandSides) {
        ensureInitialized();
        library.call(
                rightHandSides.type() == DType.F32 ? "cublasStrsm_v2" : "cublasDtrsm_v2",
                handle,
                SIDE_LEFT,
                triangle.isUpper() ? 1 : 0,
                triangle.isTransposed() ? 1 : 0,
                triangle.isUpper() ? 0 : 1,
                rightHandSides.rows(),
                rightHandSides.cols(),
                allocateScalar(rightHandSides.type(), 1),
                GpuHeap.getAddress(matrix.memory()),
                matrix.rows(),
                GpuHeap.getAddress(rightHandSides.memory()),
                rightHandSides.rows());
    }

    private static MemorySegment allocateScalar(DType type, double value) {
        MemorySegment scalar = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG);
        type.write(scalar, 0, type.bitsOf(value));
        return scalar;
    }

    private void ensureInitialized() {
        stream.makeCurrent();
        if (handle == 0) {
            long created = library.getLong("cublasCreate_v2");
            library.call("cublasSetStream_v2", created, stream.handle());
            handle = created;
        }
    }

    private static long getOperandAddress(ExecutionFrame frame, Matmul.GemmOperand operand, DType type) {
        return GpuHeap.getAddress(frame.getBuffer(operand.buffer())) + operand.offset() * type.bytes();
    }
}
