package dev.quadrille.cluster.engine;

import dev.quadrille.cluster.program.BlockSchema;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.blocks.PackedBlock;
import dev.quadrille.io.blocks.RowBlock;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.session.Output;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** Converts between row blocks and Spark's DataFrames, keeping the order of the rows. */
public final class DataFrameConverter {
    private static final String DISTRIBUTE = "distribute";

    /** The types that both sides have. */
    private static final Map<DType, DataType> SHARED_TYPES = Map.of(
            DType.BOOL, DataTypes.BooleanType,
            DType.I8, DataTypes.ByteType,
            DType.I16, DataTypes.ShortType,
            DType.I32, DataTypes.IntegerType,
            DType.I64, DataTypes.LongType,
            DType.F32, DataTypes.FloatType,
            DType.F64, DataTypes.DoubleType);

    private DataFrameConverter() {}

    /** The numeric and boolean columns: in their type if they share one and no integer is null, and otherwise in {@code F64}. */
    public static BlockRdd toBlocks(SparkEngine engine, Dataset<?> dataset) {
        Dataset<Row> frame = dataset.toDF();
        StructField[] fields = frame.schema().fields();
        int[] columns = IntStream.range(0, fields.length)
                .filter(index -> isNumeric(fields[index]))
                .toArray();
        if (columns.length == 0) {
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED,
                    DISTRIBUTE,
                    "the DataFrame has no numeric column: " + frame.schema().simpleString());
        }
        if (columns.length < fields.length) {
            Output.current()
                    .print(DISTRIBUTE + ": omitted the columns "
                            + Excerpt.ofAll(Stream.of(fields)
                                    .filter(field -> !isNumeric(field))
                                    .map(StructField::name)
                                    .toList())
                            + ", which are not numeric");
        }
        JavaRDD<Row> frameRows = frame.javaRDD();
        JavaRDD<Row> rows = frameRows.getNumPartitions() > 0
                ? frameRows
                : engine.getContext().parallelize(List.<Row>of(), 1);
        List<String> names =
                IntStream.of(columns).mapToObj(index -> fields[index].name()).toList();
        DType type = selectType(engine, rows, fields, columns);
        long blockRows = Math.max(1, engine.getBlockBytes() / ((long) columns.length * type.bytes()));
        JavaRDD<RowBlock> blocks = rows.mapPartitions(partition -> Partitions.<RowBlock>generate(() -> {
                    if (!partition.hasNext()) {
                        return null;
                    }
                    PackedBlock block = new PackedBlock(type, blockRows, columns.length);
                    MemorySegment elements = block.getElements();
                    long rowCount = 0;
                    for (; rowCount < blockRows && partition.hasNext(); rowCount++) {
                        Row row = partition.next();
                        for (int col = 0; col < columns.length; col++) {
                            type.write(
                                    elements,
                                    rowCount * columns.length + col,
                                    toBits(row.get(columns[col]), type, names.get(col)));
                        }
                    }
                    return rowCount == blockRows ? block : block.slice(0, rowCount);
                })
                .iterator());
        return new BlockRdd(engine, blocks, new BlockSchema(type, columns.length, names), null);
    }

    /** Unnamed columns are called {@code c0}, {@code c1} and so on. A type that Spark lacks is widened. */
    public static Dataset<Row> toDataFrame(SparkSession session, BlockRdd blocks) {
        BlockSchema schema = blocks.getSchema();
        DType type = schema.dtype();
        DType widened = type.promote(type.isFloating() ? DType.F32 : type.isUnsigned() ? DType.I8 : type);
        DataType sparkType = type == DType.U64 ? DataTypes.createDecimalType(20, 0) : SHARED_TYPES.get(widened);
        int cols = Math.toIntExact(schema.cols());
        List<StructField> fields = IntStream.range(0, cols)
                .mapToObj(col -> DataTypes.createStructField(
                        schema.columnNames().isEmpty()
                                ? "c" + col
                                : schema.columnNames().get(col),
                        sparkType,
                        false))
                .toList();
        JavaRDD<Row> rows = blocks.getRdd().flatMap(block -> {
            MemorySegment elements = BlockRdd.pack(block).getElements();
            return LongStream.range(0, block.rows())
                    .mapToObj(row -> {
                        Object[] values = new Object[cols];
                        Arrays.setAll(values, col -> toSparkValue(type, type.read(elements, row * cols + col)));
                        return RowFactory.create(values);
                    })
                    .iterator();
        });
        return session.createDataFrame(rows, DataTypes.createStructType(fields));
    }

    private static boolean isNumeric(StructField field) {
        return field.dataType() instanceof NumericType || field.dataType().equals(DataTypes.BooleanType);
    }

    private static DType selectType(SparkEngine engine, JavaRDD<Row> rows, StructField[] fields, int[] columns) {
        DType type = SHARED_TYPES.entrySet().stream()
                .filter(entry -> IntStream.of(columns)
                        .allMatch(index -> fields[index].dataType().equals(entry.getValue())))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(DType.F64);
        if (type.isFloating() || IntStream.of(columns).noneMatch(index -> fields[index].nullable())) {
            return type;
        }
        JavaRDD<Boolean> hasNulls = rows.mapPartitions(partition -> List.of(Partitions.toStream(partition)
                        .anyMatch(row -> IntStream.of(columns).anyMatch(row::isNullAt)))
                .iterator());
        return engine.collect(DISTRIBUTE, hasNulls).contains(true) ? DType.F64 : type;
    }

    private static long toBits(@Nullable Object value, DType type, String columnName) {
        if (value instanceof Long integer
                && type.isFloating()
                && (integer == Long.MAX_VALUE || (long) integer.doubleValue() != integer)) {
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED,
                    DISTRIBUTE,
                    "the column " + Excerpt.of(columnName) + " has the integer " + integer
                            + ", which F64 would round; drop the column or cast it to double");
        }
        return switch (value) {
            case null -> type.bitsOf(Double.NaN);
            case Number number ->
                type.isFloating() ? type.bitsOf(number.doubleValue()) : type.bitsOf(number.longValue());
            default -> type.bitsOf(Boolean.TRUE.equals(value) ? 1L : 0L);
        };
    }

    private static Object toSparkValue(DType type, long bits) {
        return switch (type) {
            case BOOL -> bits != 0;
            case I8 -> Byte.valueOf((byte) bits);
            case U8, I16 -> Short.valueOf((short) bits);
            case U16, I32 -> Integer.valueOf((int) bits);
            case U32, I64 -> Long.valueOf(bits);
            case U64 -> new BigDecimal(Long.toUnsignedString(bits));
            case F16, F32 -> Float.valueOf((float) type.toDouble(bits));
            case F64, C64, C128 -> Double.valueOf(type.toDouble(bits));
        };
    }
}
