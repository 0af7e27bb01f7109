package dev.quadrille.io.parquet;

import dev.hardwood.HardwoodContext;
import dev.hardwood.Validity;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.ParquetFileReader;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.io.csv.ColumnSelection;
import dev.quadrille.io.csv.CsvOptions;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.LibraryCalls;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An open Parquet file and its selected columns. The other columns are never decoded. */
final class ParquetSource {
    private static final String MAGIC = "PAR1";

    /** Two pages of most writers. A batch stays in a core's cache until it is copied. */
    private static final int BATCH_ROWS = 40_000;

    /** Hardwood logs a warning for every damaged metadata field. The reference keeps the level from being collected. */
    private static final Logger LIBRARY_LOGGER = Logger.getLogger("dev.hardwood");

    static {
        if (LIBRARY_LOGGER.getLevel() == null) {
            LIBRARY_LOGGER.setLevel(Level.SEVERE);
        }
    }

    @FunctionalInterface
    interface Query<T> {
        T apply(ParquetSource source) throws IOException;
    }

    /** Receives a batch of one column, whose first value belongs to {@code firstRow}. */
    @FunctionalInterface
    interface BatchConsumer {
        void accept(ColumnReader batch, long firstRow);
    }

    final InputFile file;
    final long rowCount;
    final List<ParquetColumn> columns;

    /** Whether the options name the columns, so that none of them may be omitted. */
    final boolean hasSelection;

    private final ParquetFileReader reader;

    private ParquetSource(InputFile file, ParquetFileReader reader, CsvOptions options) {
        this.file = file;
        this.reader = reader;
        this.rowCount = reader.getFileMetaData().rowGroups().stream()
                .mapToLong(RowGroup::numRows)
                .reduce(0, Math::addExact);
        List<ParquetColumn> allColumns = reader.getFileSchema().getColumns().stream()
                .map(ParquetColumn::new)
                .toList();
        ColumnSelection selection = new ColumnSelection(
                file, allColumns.stream().map(ParquetColumn::getName).toList(), allColumns.size());
        this.hasSelection = selection.requireOnlySelection(options);
        this.columns = IntStream.of(selection.getSelectedColumns(options))
                .mapToObj(allColumns::get)
                .toList();
    }

    static <T> T open(InputFile file, CsvOptions options, Query<T> query) throws IOException {
        if (!file.readPrefix(MAGIC.length()).equals(MAGIC)) {
            throw file.createFormatError("not a Parquet file, or an encrypted one: it does not start with " + MAGIC);
        }
        return LibraryCalls.read(file, "Parquet", () -> {
            // Decoding each column on the thread that consumes it avoids hand-offs and cache misses, but leaves cores
            // idle if there are few columns. Then the library's thread pool decodes pages in parallel instead.
            try (HardwoodContext callerThreads = HardwoodContext.create(0);
                    ParquetFileReader reader =
                            ParquetFileReader.open(dev.hardwood.InputFile.of(file.path()), callerThreads)) {
                ParquetSource source = new ParquetSource(file, reader, options);
                if (source.columns.size() >= Runtime.getRuntime().availableProcessors()
                        || source.rowCount <= BATCH_ROWS) {
                    return query.apply(source);
                }
            }
            try (ParquetFileReader reader = ParquetFileReader.open(dev.hardwood.InputFile.of(file.path()))) {
                return query.apply(new ParquetSource(file, reader, options));
            }
        });
    }

    /** Returns the column of pandas' unnamed index, or null if there is none or the options select columns. */
    @Nullable
    ParquetColumn findIndexColumn() {
        return columns.stream()
                .filter(column ->
                        !hasSelection && column.getName().equals(ParquetColumn.ROW_NAMES) && column.findKind() != null)
                .findFirst()
                .orElse(null);
    }

    List<String> readRowNames(ParquetColumn index) throws IOException {
        return readValues(index).stream()
                .map(value -> Objects.toString(value, ""))
                .toList();
    }

    /** Returns the columns that satisfy {@code isReadable}. The others are reported, or an error if they were selected. */
    List<ParquetColumn> filterColumns(
            List<ParquetColumn> candidates, Predicate<ParquetColumn> isReadable, String reason) {
        List<String> omittedNames = candidates.stream()
                .filter(isReadable.negate())
                .map(ParquetColumn::getName)
                .distinct()
                .toList();
        if (!omittedNames.isEmpty()) {
            String description = "the columns " + Excerpt.ofAll(omittedNames) + ", which " + reason;
            if (hasSelection) {
                throw file.createError(ErrorCode.UNSUPPORTED, "cannot read " + description);
            }
            file.printNotice("omitted " + description);
        }
        return candidates.stream().filter(isReadable).toList();
    }

    List<RowGroup> listRowGroups() {
        return reader.getFileMetaData().rowGroups();
    }

    void forEachBatch(ParquetColumn column, BatchConsumer consumer) throws IOException {
        int columnIndex = column.schema().columnIndex();
        for (RowGroup rowGroup : reader.getFileMetaData().rowGroups()) {
            CompressionCodec codec =
                    rowGroup.columns().get(columnIndex).metaData().codec();
            if (codec == CompressionCodec.BROTLI || codec == CompressionCodec.LZO) {
                throw file.createError(
                        ErrorCode.UNSUPPORTED,
                        "the codec " + codec + " is not supported; use Snappy, Zstandard, gzip or LZ4");
            }
        }
        long firstRow = 0;
        try (ColumnReader batch = reader.buildColumnReader(columnIndex)
                .batchSize(Math.clamp(rowCount, 1, BATCH_ROWS))
                .build()) {
            while (batch.nextBatch()) {
                file.checkInterrupt(Thread.currentThread());
                consumer.accept(batch, firstRow);
                firstRow += batch.getRecordCount();
            }
        }
        if (firstRow != rowCount) {
            throw file.createFormatError("the column " + Excerpt.of(column.getName()) + " has " + firstRow
                    + " rows instead of " + rowCount + ", so the file is damaged");
        }
    }

    /** Reads a column as Java objects, with null for a missing value. */
    List<@Nullable Object> readValues(ParquetColumn column) throws IOException {
        List<@Nullable Object> values = new ArrayList<>();
        forEachBatch(column, (batch, _) -> {
            IntFunction<Object> batchValues = column.getValues(batch);
            Validity validity = batch.getLeafValidity();
            for (int index = 0; index < batch.getRecordCount(); index++) {
                values.add(validity.isNull(index) ? null : batchValues.apply(index));
            }
        });
        return values;
    }

    /** Throws if {@code columnCount} columns of Java objects would not fit in the heap. */
    void checkHeap(int columnCount, int bytesPerValue) {
        if ((double) rowCount * columnCount * bytesPerValue
                > Runtime.getRuntime().maxMemory()) {
            throw file.createError(
                    ErrorCode.SECTION_TOO_LARGE,
                    rowCount + " x " + columnCount
                            + " values do not fit in the Java heap; choose numeric columns with load(path, csv().columns(...))");
        }
    }

    void reportRoundedDecimals(List<ParquetColumn> readColumns) {
        List<String> names = readColumns.stream()
                .filter(ParquetColumn::mayBeRounded)
                .map(ParquetColumn::getName)
                .toList();
        if (!names.isEmpty()) {
            file.printNotice("read the decimals in " + Excerpt.ofAll(names) + " as F64, which keeps 15 digits");
        }
    }
}
