package dev.quadrille.io.parquet;

import dev.hardwood.OutputFile;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.writer.ColumnBatch;
import dev.hardwood.writer.ColumnWriter;
import dev.hardwood.writer.Compression;
import dev.hardwood.writer.ParquetFileWriter;
import dev.hardwood.writer.WriterConfig;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.OutputTable;
import dev.quadrille.io.format.ValueKind;
import dev.quadrille.session.Progress;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Writes the columns of a matrix or a table as a Parquet file with Snappy compression. */
public final class ParquetWriter {
    private static final int VALUES_PER_BATCH = 1 << 16;

    /** Adapts a channel, which its owner closes, to Hardwood. */
    private static final class ChannelOutput implements OutputFile {
        private final FileChannel channel;
        private long position;

        ChannelOutput(FileChannel channel) {
            this.channel = channel;
        }

        @Override
        public void create() {}

        @Override
        public void write(ByteBuffer data) throws IOException {
            while (data.hasRemaining()) {
                position += channel.write(data);
            }
        }

        @Override
        public long position() {
            return position;
        }

        @Override
        public long length() {
            return position;
        }

        @Override
        public void close() {}

        @Override
        public void discard() {}
    }

    private ParquetWriter() {}

    public static void write(String operation, OutputTable table, FileChannel channel) throws IOException {
        List<OutputTable.Field> fields = table.fields();
        WriterConfig config =
                WriterConfig.builder().compression(Compression.snappy()).build();
        try (ParquetFileWriter writer =
                        ParquetFileWriter.create(new ChannelOutput(channel), createSchema(operation, table), config);
                Progress progress = Progress.start(operation, Math.ceilDiv(table.rowCount(), getBatchRows(table)))) {
            ColumnWriter columns = writer.columnWriter();
            for (long row = 0; row < table.rowCount(); row += getBatchRows(table)) {
                Interrupts.throwIfInterrupted(operation);
                long firstRow = row;
                int rowCount = (int) Math.min(getBatchRows(table), table.rowCount() - row);
                columns.writeBatch(batch -> {
                    for (int column = 0; column < fields.size(); column++) {
                        addValues(batch, column, fields.get(column), firstRow, rowCount);
                    }
                });
                progress.advance();
            }
        }
    }

    private static int getBatchRows(OutputTable table) {
        return Math.max(1, VALUES_PER_BATCH / table.fields().size());
    }

    private static FileSchema createSchema(String operation, OutputTable table) {
        if (table.fields().isEmpty()) {
            throw new QuadrilleException(ErrorCode.BAD_ARGUMENT, operation, "a Parquet file needs at least one column");
        }
        FileSchema.Builder schema = FileSchema.builder("schema");
        Set<String> names = new HashSet<>();
        for (OutputTable.Field field : table.fields()) {
            String name = table.hasRowNames() && names.isEmpty() ? ParquetColumn.ROW_NAMES : field.name();
            if (name.isEmpty() || !names.add(name)) {
                throw new QuadrilleException(
                        ErrorCode.BAD_ARGUMENT,
                        operation,
                        "the column name " + Excerpt.of(name) + " is empty or repeated, which Parquet does not allow");
            }
            LogicalType logicalType = findLogicalType(field);
            if (logicalType == null) {
                schema.primitive(name, getPhysicalType(field), RepetitionType.OPTIONAL);
            } else {
                schema.primitive(name, logicalType, RepetitionType.OPTIONAL);
            }
        }
        return schema.build();
    }

    private static @Nullable LogicalType findLogicalType(OutputTable.Field field) {
        DType type = field.type();
        return switch (field.kind()) {
            case NUMBER -> type.isInteger() ? LogicalType.intType(Byte.SIZE * type.bytes(), type.isSigned()) : null;
            case BOOLEAN -> null;
            case TEXT -> LogicalType.string();
            case DATE -> LogicalType.date();
            case DATE_TIME, INSTANT ->
                LogicalType.timestamp(field.kind() == ValueKind.INSTANT, LogicalType.TimeUnit.MILLIS);
            case TIME -> LogicalType.time(false, LogicalType.TimeUnit.MILLIS);
        };
    }

    private static PhysicalType getPhysicalType(OutputTable.Field field) {
        return switch (field.kind()) {
            case NUMBER ->
                switch (field.type()) {
                    case BOOL -> PhysicalType.BOOLEAN;
                    case F16, F32 -> PhysicalType.FLOAT;
                    case F64 -> PhysicalType.DOUBLE;
                    case I64, U64 -> PhysicalType.INT64;
                    default -> PhysicalType.INT32;
                };
            case BOOLEAN -> PhysicalType.BOOLEAN;
            case TEXT -> PhysicalType.BYTE_ARRAY;
            case DATE, TIME -> PhysicalType.INT32;
            case DATE_TIME, INSTANT -> PhysicalType.INT64;
        };
    }

    private static void addValues(ColumnBatch batch, int column, OutputTable.Field field, long firstRow, int rowCount) {
        boolean[] nulls = new boolean[rowCount];
        long[] bits = new long[rowCount];
        byte[][] texts = new byte[field.kind() == ValueKind.TEXT ? rowCount : 0][];
        for (int index = 0; index < rowCount; index++) {
            switch (field.values().apply(firstRow + index)) {
                case null -> nulls[index] = true;
                case Double number -> bits[index] = Double.doubleToRawLongBits(number);
                case Long number -> bits[index] = number;
                case Boolean flag -> bits[index] = flag ? 1 : 0;
                case LocalDate date -> bits[index] = date.toEpochDay();
                case LocalTime time -> bits[index] = time.toNanoOfDay() / 1_000_000;
                case LocalDateTime dateTime ->
                    bits[index] = dateTime.toInstant(ZoneOffset.UTC).toEpochMilli();
                case Instant instant -> bits[index] = instant.toEpochMilli();
                case Object text -> texts[index] = text.toString().getBytes(StandardCharsets.UTF_8);
            }
        }
        switch (getPhysicalType(field)) {
            case BOOLEAN -> {
                boolean[] flags = new boolean[rowCount];
                IntStream.range(0, rowCount).forEach(index -> flags[index] = bits[index] != 0);
                batch.booleans(column, flags, nulls);
            }
            case FLOAT -> {
                float[] floats = new float[rowCount];
                IntStream.range(0, rowCount)
                        .forEach(index -> floats[index] = (float) Double.longBitsToDouble(bits[index]));
                batch.floats(column, floats, nulls);
            }
            case DOUBLE -> batch.doubles(column, MemorySegment.ofArray(bits).toArray(ValueLayout.JAVA_DOUBLE), nulls);
            case INT32 ->
                batch.ints(
                        column,
                        LongStream.of(bits).mapToInt(value -> (int) value).toArray(),
                        nulls);
            case INT64 -> batch.longs(column, bits, nulls);
            default -> batch.bytes(column, texts, nulls);
        }
    }
}
