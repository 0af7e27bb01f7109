package dev.quadrille.io.parquet;

import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.schema.ColumnSchema;
import dev.quadrille.graph.DType;
import dev.quadrille.io.format.ValueKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** A leaf column of a Parquet file, with the conversion of its physical values. A struct's field has a dotted name. */
record ParquetColumn(ColumnSchema schema) {
    /** The name under which pandas stores an unnamed index. */
    static final String ROW_NAMES = "__index_level_0__";

    private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;

    String getName() {
        return schema.maxRepetitionLevel() > 0
                ? schema.fieldPath().topLevelName()
                : String.join(".", schema.fieldPath().elements());
    }

    /** Returns null for lists, maps, and types that a table has no column for. */
    @Nullable
    ValueKind findKind() {
        if (schema.maxRepetitionLevel() > 0) {
            return null;
        }
        return switch (schema.logicalType()) {
            case null ->
                switch (schema.type()) {
                    case BOOLEAN -> ValueKind.BOOLEAN;
                    case INT32, INT64, FLOAT, DOUBLE -> ValueKind.NUMBER;
                    case INT96 -> ValueKind.DATE_TIME;
                    case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> ValueKind.TEXT;
                };
            case LogicalType.IntType _, LogicalType.DecimalType _, LogicalType.Float16Type _ -> ValueKind.NUMBER;
            case LogicalType.StringType _, LogicalType.EnumType _, LogicalType.JsonType _, LogicalType.UuidType _ ->
                ValueKind.TEXT;
            case LogicalType.DateType _ -> ValueKind.DATE;
            case LogicalType.TimeType _ -> ValueKind.TIME;
            case LogicalType.TimestampType timestamp ->
                timestamp.isAdjustedToUTC() ? ValueKind.INSTANT : ValueKind.DATE_TIME;
            default -> null;
        };
    }

    /** Whether the column is an unnamed level of pandas' index. */
    boolean isIndexLevel() {
        return getName().matches("__index_level_[0-9]+__");
    }

    boolean isNumeric() {
        return findKind() == ValueKind.NUMBER || findKind() == ValueKind.BOOLEAN;
    }

    /** The element type of a numeric column. A decimal is {@code F64}, unless it is an integer of up to 18 digits. */
    DType getElementType() {
        return switch (schema.logicalType()) {
            case LogicalType.IntType integer -> DType.valueOf((integer.isSigned() ? "I" : "U") + integer.bitWidth());
            case LogicalType.Float16Type _ -> DType.F16;
            case LogicalType.DecimalType decimal ->
                decimal.scale() == 0 && decimal.precision() <= 18 ? DType.I64 : DType.F64;
            case null, default ->
                switch (schema.type()) {
                    case BOOLEAN -> DType.BOOL;
                    case INT32 -> DType.I32;
                    case INT64 -> DType.I64;
                    case FLOAT -> DType.F32;
                    default -> DType.F64;
                };
        };
    }

    /** Returns the bits of each value in the current batch of a numeric column, in its element type. */
    IntToLongFunction getBits(ColumnReader batch) {
        DType type = getElementType();
        if (schema.logicalType() instanceof LogicalType.DecimalType) {
            IntFunction<BigDecimal> decimals = getDecimals(batch);
            return type == DType.I64
                    ? index -> decimals.apply(index).longValueExact()
                    : index -> type.bitsOf(decimals.apply(index).doubleValue());
        }
        return switch (schema.type()) {
            case BOOLEAN -> {
                boolean[] values = batch.getBooleans();
                yield index -> values[index] ? 1 : 0;
            }
            case INT32, INT64 -> {
                IntToLongFunction integers = getIntegers(batch);
                yield type == DType.U32 ? index -> integers.applyAsLong(index) & 0xffffffffL : integers;
            }
            case FLOAT -> {
                float[] values = batch.getFloats();
                yield index -> Integer.toUnsignedLong(Float.floatToRawIntBits(values[index]));
            }
            case DOUBLE -> {
                double[] values = batch.getDoubles();
                yield index -> Double.doubleToRawLongBits(values[index]);
            }
            default -> {
                byte[][] values = batch.getBinaries();
                yield index ->
                        Short.toUnsignedLong(wrapLittleEndian(values[index]).getShort());
            }
        };
    }

    /** Returns each value in the current batch as the class that {@link #findKind} implies. */
    IntFunction<Object> getValues(ColumnReader batch) {
        if (isNumeric()) {
            IntToLongFunction bits = getBits(batch);
            DType type = getElementType();
            return index -> box(type, bits.applyAsLong(index));
        }
        if (schema.type() == PhysicalType.INT32 || schema.type() == PhysicalType.INT64) {
            IntToLongFunction integers = getIntegers(batch);
            return index -> toTemporal(integers.applyAsLong(index));
        }
        byte[][] values = batch.getBinaries();
        return index -> decodeBytes(values[index]);
    }

    /** Returns the exact values of a decimal column. */
    IntFunction<BigDecimal> getDecimals(ColumnReader batch) {
        int scale = ((LogicalType.DecimalType) schema.logicalType()).scale();
        if (schema.type() == PhysicalType.INT32 || schema.type() == PhysicalType.INT64) {
            IntToLongFunction integers = getIntegers(batch);
            return index -> BigDecimal.valueOf(integers.applyAsLong(index), scale);
        }
        byte[][] values = batch.getBinaries();
        return index -> new BigDecimal(new BigInteger(values[index]), scale);
    }

    /** Whether the column is a decimal with more digits than a double or a long preserves. */
    boolean mayBeRounded() {
        return schema.logicalType() instanceof LogicalType.DecimalType decimal
                && decimal.precision() > 15
                && getElementType() == DType.F64;
    }

    private IntToLongFunction getIntegers(ColumnReader batch) {
        if (schema.type() == PhysicalType.INT32) {
            int[] values = batch.getInts();
            return index -> values[index];
        }
        long[] values = batch.getLongs();
        return index -> values[index];
    }

    private static Object box(DType type, long bits) {
        if (type.isFloating()) {
            return type.toDouble(bits);
        }
        if (type == DType.BOOL) {
            return bits != 0;
        }
        if (type == DType.U64 && bits < 0) {
            return new BigInteger(Long.toUnsignedString(bits));
        }
        return bits;
    }

    private Object toTemporal(long value) {
        return switch (schema.logicalType()) {
            case LogicalType.TimeType time ->
                LocalTime.MIDNIGHT.plus(value, ChronoUnit.valueOf(time.unit().name()));
            case LogicalType.TimestampType timestamp -> {
                Instant instant = Instant.EPOCH.plus(
                        value, ChronoUnit.valueOf(timestamp.unit().name()));
                yield timestamp.isAdjustedToUTC() ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
            }
            default -> LocalDate.ofEpochDay(value);
        };
    }

    /** An INT96 timestamp is the nanosecond of the day and a Julian day. Bytes that are not text become hexadecimal. */
    private Object decodeBytes(byte[] bytes) {
        if (schema.type() == PhysicalType.INT96) {
            ByteBuffer buffer = wrapLittleEndian(bytes);
            long nanoseconds = buffer.getLong();
            return LocalDate.ofEpochDay(buffer.getInt() - JULIAN_DAY_OF_EPOCH)
                    .atStartOfDay()
                    .plusNanos(nanoseconds);
        }
        if (schema.logicalType() instanceof LogicalType.UuidType) {
            ByteBuffer buffer = ByteBuffer.wrap(bytes);
            return new UUID(buffer.getLong(), buffer.getLong()).toString();
        }
        String text = new String(bytes, StandardCharsets.UTF_8);
        return schema.logicalType() == null && text.indexOf('\ufffd') >= 0
                ? "0x" + HexFormat.of().formatHex(bytes)
                : text;
    }

    private static ByteBuffer wrapLittleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
