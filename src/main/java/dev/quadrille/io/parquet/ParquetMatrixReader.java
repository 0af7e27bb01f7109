package dev.quadrille.io.parquet;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.io.csv.CsvOptions;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.ParallelBlocks;
import dev.quadrille.io.format.StoredArray;
import dev.quadrille.matrix.Matrix;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Collectors;

/**
 * Reads the numeric and boolean columns of a Parquet file into a column-major matrix. It has the columns' type if they
 * share one and no integer is null. Otherwise it is {@code F64}, or {@code I64} if that keeps large integers exact.
 */
public final class ParquetMatrixReader {
    private static final int HEAP_BYTES_PER_ROW_NAME = 4 * 80;

    private final ParquetSource source;
    private final List<ParquetColumn> columns;
    private final Set<String> roundedNames = new ConcurrentSkipListSet<>();
    private volatile boolean hasNulls;

    private ParquetMatrixReader(ParquetSource source, List<ParquetColumn> columns) {
        this.source = source;
        this.columns = columns;
    }

    public static Matrix read(InputFile file, CsvOptions options) throws IOException {
        return ParquetSource.open(file, options, source -> {
            List<ParquetColumn> candidates = new ArrayList<>(source.columns);
            ParquetColumn index = source.findIndexColumn();
            candidates.remove(index);
            List<ParquetColumn> columns = source.filterColumns(
                    source.filterColumns(
                            candidates,
                            column -> source.hasSelection || !column.isIndexLevel(),
                            "are levels of pandas' index"),
                    ParquetColumn::isNumeric,
                    "are not numeric");
            if (columns.isEmpty() && !candidates.isEmpty()) {
                throw file.createError(
                        ErrorCode.UNSUPPORTED, "no column contains numbers; readTable reads text and dates");
            }
            source.reportRoundedDecimals(columns);
            Matrix matrix = new ParquetMatrixReader(source, columns)
                    .read()
                    .withColumnNames(
                            columns.stream().map(ParquetColumn::getName).toList());
            return index == null ? matrix : matrix.withRowNames(readRowNames(source, index));
        });
    }

    private static List<String> readRowNames(ParquetSource source, ParquetColumn index) throws IOException {
        if (source.rowCount > Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_ROW_NAME) {
            source.file.printNotice("omitted the row names, which do not fit in a quarter of the Java heap");
            return List.of();
        }
        return source.readRowNames(index);
    }

    private Matrix read() throws IOException {
        Set<DType> types = columns.stream().map(ParquetColumn::getElementType).collect(Collectors.toSet());
        DType type = types.size() == 1 ? types.iterator().next() : DType.F64;
        Matrix matrix = readAs(type);
        if (hasNulls && !type.isFloating()) {
            matrix = readAs(DType.F64);
        }
        if (!roundedNames.isEmpty()) {
            if (!hasNulls && types.stream().noneMatch(each -> each.isFloating() || each == DType.U64)) {
                return readAs(DType.I64);
            }
            source.file.printNotice("rounded the integers above 2^53 in " + Excerpt.ofAll(roundedNames)
                    + " to F64; readTable or csv().columns(...) can keep them exact");
        }
        return matrix;
    }

    private Matrix readAs(DType type) throws IOException {
        long[] storageShape = {columns.size(), source.rowCount};
        return StoredArray.of(source.file, storageShape, true).read(type, elements -> {
            long columnBytes = source.rowCount * type.bytes();
            ParallelBlocks.run(source.file, columns.size(), position -> () -> {
                ParquetColumn column = columns.get(position);
                MemorySegment target = elements.asSlice(position * columnBytes, columnBytes);
                BatchCopier copier = new BatchCopier(column, type);
                source.forEachBatch(
                        column, (batch, firstRow) -> copier.copy(batch, target.asSlice(firstRow * type.bytes())));
                if (copier.hasRoundedInteger()) {
                    roundedNames.add(column.getName());
                }
                if (copier.hasNulls()) {
                    hasNulls = true;
                }
            });
        });
    }
}
