package dev.quadrille.io.parquet;

import dev.hardwood.metadata.RowGroup;
import dev.hardwood.metadata.Statistics;
import dev.hardwood.reader.ColumnReaders;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.schema.ColumnProjection;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.io.blocks.FileSplit;
import dev.quadrille.io.blocks.PackedBlock;
import dev.quadrille.io.blocks.RowBlock;
import dev.quadrille.io.blocks.SplitMatrixFile;
import dev.quadrille.io.csv.CsvOptions;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.LibraryCalls;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A range of rows of the numeric columns of a Parquet file. It consists of whole row groups. */
public record ParquetSplit(String path, DType dtype, List<Integer> columnIndices, long firstRow, long rowCount)
        implements FileSplit {
    /** Reads the footer of {@code file}, and makes a split of each row group. */
    public static SplitMatrixFile plan(InputFile file, CsvOptions options) throws IOException {
        return ParquetSource.open(file, options, source -> {
            List<ParquetColumn> columns =
                    source.filterColumns(source.columns, ParquetColumn::isNumeric, "are not numeric");
            if (columns.isEmpty()) {
                throw file.createError(
                        ErrorCode.UNSUPPORTED, "no column contains numbers; readTable reads text and dates");
            }
            source.reportRoundedDecimals(columns);
            List<Integer> indices = columns.stream()
                    .map(column -> column.schema().columnIndex())
                    .toList();
            DType type = selectType(columns, source.listRowGroups());
            List<FileSplit> splits = new ArrayList<>();
            long firstRow = 0;
            for (RowGroup group : source.listRowGroups()) {
                if (group.numRows() > 0) {
                    splits.add(new ParquetSplit(
                            file.path().toAbsolutePath().toString(), type, indices, firstRow, group.numRows()));
                }
                firstRow += group.numRows();
            }
            return new SplitMatrixFile(
                    type,
                    columns.size(),
                    columns.stream().map(ParquetColumn::getName).toList(),
                    splits);
        });
    }

    /** The columns' type if they share one and the footer shows that no integer is null, and otherwise {@code F64}. */
    private static DType selectType(List<ParquetColumn> columns, List<RowGroup> groups) {
        DType type = columns.getFirst().getElementType();
        return columns.stream()
                        .allMatch(column ->
                                column.getElementType() == type && (type.isFloating() || hasNoNulls(column, groups)))
                ? type
                : DType.F64;
    }

    private static boolean hasNoNulls(ParquetColumn column, List<RowGroup> groups) {
        return column.schema().maxDefinitionLevel() == 0
                || groups.stream().allMatch(group -> {
                    Statistics statistics = group.columns()
                            .get(column.schema().columnIndex())
                            .metaData()
                            .statistics();
                    return statistics != null && Objects.equals(statistics.nullCount(), 0L);
                });
    }

    @Override
    public long byteCount() {
        return rowCount * columnIndices.size() * dtype.bytes();
    }

    @Override
    public BlockCursor open(InputFile file, long blockBytes) throws IOException {
        return LibraryCalls.read(file, "Parquet", () -> {
            ParquetFileReader reader = ParquetFileReader.open(dev.hardwood.InputFile.of(file.path()));
            try {
                List<ParquetColumn> columns = columnIndices.stream()
                        .map(index -> new ParquetColumn(
                                reader.getFileSchema().getColumns().get(index)))
                        .toList();
                ColumnReaders batches = reader.buildColumnReaders(ColumnProjection.columns(
                                columns.stream().map(ParquetColumn::getName).toArray(String[]::new)))
                        .skip(firstRow)
                        .head(rowCount)
                        .batchSize(Math.clamp(blockBytes / (byteCount() / rowCount), 1, Integer.MAX_VALUE))
                        .build();
                return new BlockCursor() {
                    @Override
                    public @Nullable RowBlock next() throws IOException {
                        return LibraryCalls.read(
                                        file,
                                        "Parquet",
                                        () -> Optional.ofNullable(
                                                batches.nextBatch() ? copyBatch(file, columns, batches) : null))
                                .orElse(null);
                    }

                    @Override
                    public void close() throws IOException {
                        reader.close();
                    }
                };
            } catch (IOException | RuntimeException failure) {
                reader.close();
                throw failure;
            }
        });
    }

    private RowBlock copyBatch(InputFile file, List<ParquetColumn> columns, ColumnReaders batches) {
        int rows = batches.getRecordCount();
        long columnBytes = (long) rows * dtype.bytes();
        PackedBlock transposed = new PackedBlock(dtype, columns.size(), rows);
        for (int position = 0; position < columns.size(); position++) {
            ParquetColumn column = columns.get(position);
            BatchCopier copier = new BatchCopier(column, dtype);
            copier.copy(
                    batches.getColumnReader(column.getName()),
                    transposed.getElements().asSlice(position * columnBytes, columnBytes));
            if (copier.hasRoundedInteger()) {
                throw file.createError(
                        ErrorCode.UNSUPPORTED,
                        "the column " + Excerpt.of(column.getName())
                                + " has integers above 2^53, which F64 would round;"
                                + " load it separately or omit it with csv().columns(...)");
            }
        }
        return RowBlock.of(rows, (first, count) -> transposed.read().t().slice(first + ":" + (first + count) + ", :"));
    }
}
