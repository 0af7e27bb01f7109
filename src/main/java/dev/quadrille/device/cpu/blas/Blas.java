package dev.quadrille.device.cpu.blas;

import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;

/**
 * Runs {@code F32} and {@code F64} matrix products on OpenBLAS.
 *
 * <p>{@code left} and {@code right} are the base addresses of the operands' buffers; each operand's offset is added
 * here. No method returns or throws while the library may still access a buffer.
 */
public final class Blas {
    private static final String OPERATION = "matmul";

    /** With fewer multiplications than this, waking other threads costs more than they save. */
    private static final double MIN_THREADED_WORK = 1 << 22;

    /** The number of multiplications in one call, which bounds the latency of an interrupt. */
    private static final double MAX_CALL_WORK = 1L << 35;

    /** With a smaller block, packing the other operand would dominate the time. */
    private static final long MIN_BLOCK_SIZE = 512;

    private static final int MIRROR_BLOCK_ROWS = 16;

    private Blas() {}

    /** Computes the whole product, on every core if it is large enough, into the dense buffer at {@code result}. */
    public static void multiply(Matmul matmul, long left, long right, long result) {
        if (matmul.isSymmetric()) {
            multiplyByTranspose(matmul, left, result);
            return;
        }
        long blockSize = computeBlockSize((double) matmul.cols() * matmul.innerSize());
        for (long row = 0; row < matmul.rows(); row += blockSize) {
            long rows = Math.min(blockSize, matmul.rows() - row);
            long target = result + row * matmul.cols() * matmul.type().bytes();
            run(matmul, createRowBlockCall(matmul, left, right, row, rows, target));
        }
    }

    /**
     * Computes {@code rows} rows of the product, starting at {@code firstRow}, on the calling thread. Several threads
     * may call this concurrently.
     *
     * @param target the address of the first element of row {@code firstRow}; the other rows follow contiguously
     */
    public static void multiplyRows(Matmul matmul, long left, long right, long firstRow, long rows, long target) {
        BlasThreads.runOnCallingThread(OPERATION, createRowBlockCall(matmul, left, right, firstRow, rows, target));
    }

    private static Runnable createRowBlockCall(
            Matmul matmul, long left, long right, long firstRow, long rows, long target) {
        DType type = matmul.type();
        Cblas.BlasOperand a = createOperand(type, matmul.left(), left, firstRow, 0);
        Cblas.BlasOperand b = createOperand(type, matmul.right(), right, 0, 0);
        int rowCount = toBlasInt(rows);
        int columnCount = toBlasInt(matmul.cols());
        int innerSize = toBlasInt(matmul.innerSize());
        return () -> Cblas.multiply(type, rowCount, columnCount, innerSize, a, b, target);
    }

    private static void multiplyByTranspose(Matmul matmul, long left, long result) {
        DType type = matmul.type();
        int size = toBlasInt(matmul.rows());
        long blockSize = computeBlockSize((double) size * size / 2);
        for (long start = 0; start < matmul.innerSize(); start += blockSize) {
            int innerSize = toBlasInt(Math.min(blockSize, matmul.innerSize() - start));
            Cblas.BlasOperand a = createOperand(type, matmul.left(), left, 0, start);
            double beta = start == 0 ? 0 : 1;
            run(matmul, () -> Cblas.multiplyByTranspose(type, size, innerSize, a, beta, result));
        }
        copyUpperToLower(type, size, result);
    }

    /** Copies the upper triangle to the lower one, mostly in native code, which needs no warm-up. */
    private static void copyUpperToLower(DType type, int size, long address) {
        long diagonalStep = (size + 1L) * type.bytes();
        for (int firstRow = 0; firstRow < size; firstRow += MIRROR_BLOCK_ROWS) {
            int rows = Math.min(MIRROR_BLOCK_ROWS, size - firstRow);
            long diagonalBlock = address + firstRow * diagonalStep;
            Triangles.mirrorUpper(type, rows, size, diagonalBlock);
            long upperBlock = diagonalBlock + (long) rows * type.bytes();
            long lowerBlock = diagonalBlock + (long) rows * size * type.bytes();
            ArrayRoutines.transpose(type, rows, size - firstRow - rows, upperBlock, size, lowerBlock, size);
        }
    }

    private static void run(Matmul matmul, Runnable call) {
        if ((double) matmul.rows() * matmul.cols() * matmul.innerSize() < MIN_THREADED_WORK) {
            BlasThreads.runOnCallingThread(OPERATION, call);
        } else {
            BlasThreads.runMultithreaded(OPERATION, call);
        }
    }

    private static long computeBlockSize(double workPerIndex) {
        return Math.clamp((long) (MAX_CALL_WORK / workPerIndex), MIN_BLOCK_SIZE, Integer.MAX_VALUE);
    }

    private static Cblas.BlasOperand createOperand(
            DType type, Matmul.GemmOperand operand, long buffer, long row, long col) {
        long index =
                operand.transposed() ? col * operand.leadingDimension() + row : row * operand.leadingDimension() + col;
        return new Cblas.BlasOperand(
                buffer + (operand.offset() + index) * type.bytes(),
                toBlasInt(operand.leadingDimension()),
                operand.transposed());
    }

    private static int toBlasInt(long size) {
        if (size > Integer.MAX_VALUE) {
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED,
                    OPERATION,
                    "dimension " + size + " exceeds the BLAS limit of 2^31 - 1; multiply the matrix in slices");
        }
        return (int) size;
    }
}
