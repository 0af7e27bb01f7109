package dev.quadrille.linalg;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.quadrille.device.cpu.blas.Lapack;
import dev.quadrille.graph.DType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** One thread's arrays for a {@link PageKernel}, and its access to the current page of the operands and the results. */
final class PageWorkspace implements AutoCloseable {
    /** LAPACK needs no scaling against overflow or underflow if a page's largest element is within this factor of 1. */
    private static final double SAFE_MAGNITUDE = 0x1p200;

    /** Which elements of an array form a result. The others are 0. */
    enum Section {
        ALL,
        UPPER,
        LOWER,
        /** The elements below the diagonal, and ones on it. */
        UNIT_LOWER
    }

    /**
     * The row-major pages of an operand or a result, one after another.
     *
     * @param isShared whether one page serves the whole batch
     */
    record Pages(MemorySegment elements, int rows, int cols, int partCount, boolean isShared) {
        long pageStride() {
            return isShared ? 0 : countValues();
        }

        int countValues() {
            return rows * cols * partCount;
        }
    }

    private final Arena arena = Arena.ofConfined();
    private final DType type;
    private final Lapack lapack;
    private final List<Pages> operands;
    private final List<Pages> results;
    private final double[] rowMajor;
    private final float[] singlePrecision;
    private long page;

    /** @param type the type of the operands, which is computed in double precision in any case */
    PageWorkspace(String operation, DType type, List<Pages> operands, List<Pages> results) {
        this.type = type;
        this.lapack = new Lapack(operation, type.isComplex() ? DType.C128 : DType.F64);
        this.operands = operands;
        this.results = results;
        int capacity = 0;
        for (List<Pages> group : List.of(operands, results)) {
            for (Pages pages : group) {
                capacity = Math.max(capacity, pages.countValues());
            }
        }
        this.rowMajor = new double[capacity];
        this.singlePrecision = new float[isSinglePrecision() ? capacity : 0];
    }

    DType getType() {
        return type;
    }

    Pages getOperand(int operandIndex) {
        return operands.get(operandIndex);
    }

    void moveTo(long pageIndex) {
        page = pageIndex;
    }

    /** An array that is complex if the operands are. */
    PageArray createArray(int rows, int cols) {
        return createArray(rows, cols, type.isComplex() ? 2 : 1);
    }

    PageArray createArray(int rows, int cols, int partCount) {
        return new PageArray(arena, rows, cols, partCount);
    }

    /** Native memory for {@code count} numbers of the operands' kind, which is also enough for reals and integers. */
    Lapack.ArrayArgument createWork(int count) {
        MemorySegment memory = arena.allocate((long) count * lapack.type().bytes(), ScratchBlock.ALIGNMENT);
        return () -> memory;
    }

    Lapack.PreparedCall prepareCall(String routine, Object... arguments) {
        return lapack.prepareCall(arena, routine, arguments);
    }

    /** Reads an operand into the first Java columns of {@code target}. Returns false if it is not finite or needs scaling. */
    boolean load(int operandIndex, PageArray target) {
        Pages operand = operands.get(operandIndex);
        int count = operand.countValues();
        long offset = page * operand.pageStride() * type.partType().bytes();
        if (isSinglePrecision()) {
            MemorySegment.copy(operand.elements, JAVA_FLOAT, offset, singlePrecision, 0, count);
            for (int index = 0; index < count; index++) {
                rowMajor[index] = singlePrecision[index];
            }
        } else {
            MemorySegment.copy(operand.elements, JAVA_DOUBLE, offset, rowMajor, 0, count);
        }
        int partCount = operand.partCount;
        for (int row = 0; row < operand.rows; row++) {
            for (int part = 0; part < partCount; part++) {
                int source = row * operand.cols * partCount + part;
                copyStrided(
                        rowMajor,
                        source,
                        partCount,
                        target.values,
                        row * partCount + part,
                        target.rows * partCount,
                        operand.cols);
            }
        }
        double magnitude = PageArray.findMaxAbs(rowMajor, 0, count);
        return magnitude < SAFE_MAGNITUDE && (magnitude > 1 / SAFE_MAGNITUDE || magnitude == 0);
    }

    /** As {@link #load}, and copies {@code target} to its native memory. */
    boolean loadNative(int operandIndex, PageArray target) {
        boolean isRegular = load(operandIndex, target);
        target.copyToNative();
        return isRegular;
    }

    /** Writes a result from the leading Java rows and columns of {@code source}. Returns whether it is finite. */
    boolean store(int resultIndex, PageArray source, Section region) {
        Pages result = results.get(resultIndex);
        int partCount = result.partCount;
        int count = result.countValues();
        if (region != Section.ALL) {
            Arrays.fill(rowMajor, 0, count, 0);
        }
        for (int row = 0; row < result.rows; row++) {
            int begin = region == Section.UPPER ? row : 0;
            int end = Math.min(
                    result.cols, region == Section.LOWER ? row + 1 : region == Section.UNIT_LOWER ? row : result.cols);
            for (int part = 0; part < partCount; part++) {
                int target = (row * result.cols + begin) * partCount + part;
                copyStrided(
                        source.values,
                        source.getIndex(row, begin) + part,
                        source.rows * partCount,
                        rowMajor,
                        target,
                        partCount,
                        end - begin);
            }
            if (region == Section.UNIT_LOWER && row < result.cols) {
                rowMajor[(row * result.cols + row) * partCount] = 1;
            }
        }
        long offset = page * count * type.partType().bytes();
        if (isSinglePrecision()) {
            for (int index = 0; index < count; index++) {
                singlePrecision[index] = (float) rowMajor[index];
            }
            MemorySegment.copy(singlePrecision, 0, result.elements, JAVA_FLOAT, offset, count);
        } else {
            MemorySegment.copy(rowMajor, 0, result.elements, JAVA_DOUBLE, offset, count);
        }
        return PageArray.findMaxAbs(rowMajor, 0, count) <= (isSinglePrecision() ? Float.MAX_VALUE : Double.MAX_VALUE);
    }

    /** As {@link #store}, for the whole native copy of {@code source}. */
    boolean storeNative(int resultIndex, PageArray source) {
        return store(resultIndex, source.copyFromNative(), Section.ALL);
    }

    /** Writes an {@code I64} result. */
    void storeIndices(int resultIndex, long[] indices) {
        long offset = page * indices.length * Long.BYTES;
        MemorySegment.copy(indices, 0, results.get(resultIndex).elements, JAVA_LONG, offset, indices.length);
    }

    @Override
    public void close() {
        arena.close();
    }

    private boolean isSinglePrecision() {
        return type.partType() == DType.F32;
    }

    private static void copyStrided(
            double[] source,
            int sourceStart,
            int sourceStep,
            double[] target,
            int targetStart,
            int targetStep,
            int count) {
        int from = sourceStart;
        int to = targetStart;
        for (int remaining = count; remaining > 0; remaining--) {
            target[to] = source[from];
            from += sourceStep;
            to += targetStep;
        }
    }
}
