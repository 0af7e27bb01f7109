package dev.quadrille.io.parquet;

import dev.hardwood.Validity;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.reader.ColumnReader;
import dev.quadrille.graph.DType;
import dev.quadrille.io.format.NumberText;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.IntToLongFunction;

/** Copies the batches of one numeric column to memory as one element type, with NaN for null. Not thread-safe. */
final class BatchCopier {
    /** A lookup avoids a branch, which random values would mispredict. */
    private static final double[] BOOLEAN_VALUES = {0, 1};

    private final ParquetColumn column;
    private final DType columnType;
    private final DType type;

    /** Whether the library's arrays hold the values themselves, as opposed to scaled integers or bytes. */
    private final boolean isPrimitive;

    private double[] converted = {};
    private boolean hasNulls;
    private boolean hasRoundedInteger;

    BatchCopier(ParquetColumn column, DType type) {
        this.column = column;
        this.columnType = column.getElementType();
        this.type = type;
        this.isPrimitive =
                !(column.schema().logicalType() instanceof LogicalType.DecimalType) && columnType != DType.F16;
    }

    /** Whether a batch so far had a null. */
    boolean hasNulls() {
        return hasNulls;
    }

    /** Whether a batch so far had an integer that {@code F64} does not represent. */
    boolean hasRoundedInteger() {
        return hasRoundedInteger;
    }

    void copy(ColumnReader batch, MemorySegment target) {
        int count = batch.getRecordCount();
        Validity validity = batch.getLeafValidity();
        hasNulls |= validity.hasNulls();
        if (isPrimitive && type == DType.F64 && columnType != DType.U32 && columnType != DType.U64) {
            double[] values = convertToDoubles(batch, count);
            for (int index = validity.nextNull(0, count); index >= 0; index = validity.nextNull(index + 1, count)) {
                values[index] = Double.NaN;
            }
            MemorySegment.copy(values, 0, target, ValueLayout.JAVA_DOUBLE_UNALIGNED, 0, count);
            return;
        }
        if (isPrimitive && type == columnType && type.bytes() >= Integer.BYTES) {
            MemorySegment values = switch (column.schema().type()) {
                case FLOAT -> MemorySegment.ofArray(batch.getFloats());
                case INT32 -> MemorySegment.ofArray(batch.getInts());
                default -> MemorySegment.ofArray(batch.getLongs());
            };
            MemorySegment.copy(values, 0, target, 0, (long) count * type.bytes());
        } else {
            copyEachValue(batch, target);
        }
        long missingBits = type.bitsOf(Double.NaN);
        for (int index = validity.nextNull(0, count); index >= 0; index = validity.nextNull(index + 1, count)) {
            type.write(target, index, missingBits);
        }
    }

    /** Returns the library's read-only array only if the batch has no nulls. */
    private double[] convertToDoubles(ColumnReader batch, int count) {
        if (columnType == DType.F64 && !batch.getLeafValidity().hasNulls()) {
            return batch.getDoubles();
        }
        if (converted.length < count) {
            converted = new double[count];
        }
        switch (column.schema().type()) {
            case DOUBLE -> System.arraycopy(batch.getDoubles(), 0, converted, 0, count);
            case FLOAT -> convert(batch.getFloats(), converted, count);
            case INT32 -> convert(batch.getInts(), converted, count);
            case BOOLEAN -> convert(batch.getBooleans(), converted, count);
            default -> {
                long[] values = batch.getLongs();
                if (convert(values, converted, count) >= NumberText.EXACT_INTEGER_LIMIT) {
                    for (int index = 0; index < count; index++) {
                        hasRoundedInteger |= batch.getLeafValidity().isNotNull(index) && isRounded(values[index]);
                    }
                }
            }
        }
        return converted;
    }

    private static void convert(float[] source, double[] target, int count) {
        for (int index = 0; index < count; index++) {
            target[index] = source[index];
        }
    }

    private static void convert(int[] source, double[] target, int count) {
        for (int index = 0; index < count; index++) {
            target[index] = source[index];
        }
    }

    private static void convert(boolean[] source, double[] target, int count) {
        for (int index = 0; index < count; index++) {
            target[index] = BOOLEAN_VALUES[source[index] ? 1 : 0];
        }
    }

    /** Returns a bound on the magnitudes, which is below 2^53 only if every conversion is exact. */
    private static long convert(long[] source, double[] target, int count) {
        long magnitudeBits = 0;
        for (int index = 0; index < count; index++) {
            target[index] = (double) source[index];
            magnitudeBits |= source[index] ^ (source[index] >> (Long.SIZE - 1));
        }
        return magnitudeBits;
    }

    private void copyEachValue(ColumnReader batch, MemorySegment target) {
        IntToLongFunction bits = column.getBits(batch);
        Validity validity = batch.getLeafValidity();
        boolean isConverted = type != columnType && type == DType.F64;
        for (int index = 0; index < batch.getRecordCount(); index++) {
            if (validity.isNotNull(index)) {
                long value = bits.applyAsLong(index);
                type.write(target, index, isConverted ? Double.doubleToRawLongBits(columnType.toDouble(value)) : value);
                hasRoundedInteger |= isConverted && isRounded(value);
            }
        }
    }

    private boolean isRounded(long bits) {
        double value = columnType.toDouble(bits);
        return Math.abs(value) >= NumberText.EXACT_INTEGER_LIMIT
                && columnType.isInteger()
                && (columnType.bitsOf(value) != bits || bits == columnType.highestBits());
    }
}
