package dev.quadrille.io.csv;

import dev.quadrille.graph.DType;
import dev.quadrille.io.format.NumberText;
import dev.quadrille.runtime.HostBuffer;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * Selected columns of a file, parsed in parallel into one 64-bit type. A field that is not of that type counts as text.
 *
 * <p>The buffer reserves one row for each non-empty line. If every such line is a data row and every column is numeric,
 * the buffer becomes the matrix without a copy.
 */
final class ParsedColumns {
    private static final int ELEMENT_BYTES = Long.BYTES;
    private static final int BATCH_SIZE = 1024;

    private final DelimitedFile source;
    private final DType type;
    private final int[] columns;
    private final ColumnStatistics[] columnStatistics;
    private final int[] blockRowCounts;
    private final HostBuffer buffer;
    private final boolean collectsRowNames;
    private final List<List<String>> rowNamesByBlock;

    /** @param collectsRowNames whether to keep each row's first field for {@link #listRowNames} */
    ParsedColumns(DelimitedFile source, int[] columns, DType type, boolean collectsRowNames) throws IOException {
        this.collectsRowNames = collectsRowNames;
        this.rowNamesByBlock = Stream.<List<String>>generate(ArrayList::new)
                .limit(source.getBlockCount())
                .toList();
        this.source = source;
        this.type = type;
        this.columns = columns;
        this.columnStatistics = createStatistics(columns.length);
        this.blockRowCounts = new int[source.getBlockCount()];
        this.buffer = source.file().allocate(type, source.getMaxRowCount(), columns.length);
        try {
            source.forEachBlock(block -> new BlockParser(block.index()).parse(block));
        } catch (IOException | RuntimeException failure) {
            buffer.close();
            throw failure;
        }
    }

    /** Returns the statistics of the parsed column at {@code position}. */
    ColumnStatistics getStatistics(int position) {
        return columnStatistics[position];
    }

    List<String> listRowNames() {
        return rowNamesByBlock.stream().flatMap(List::stream).toList();
    }

    long getRowCount() {
        return Arrays.stream(blockRowCounts).asLongStream().sum();
    }

    /** Returns a buffer of the columns at {@code positions}, which must be ascending. The caller owns it. */
    HostBuffer extractColumns(int[] positions) {
        if (getRowCount() == source.getMaxRowCount() && positions.length == columns.length) {
            return buffer;
        }
        try (HostBuffer allColumns = buffer) {
            HostBuffer keptColumns = source.file().allocate(type, getRowCount(), positions.length);
            MemorySegment sourceSegment = allColumns.segment();
            MemorySegment targetSegment = keptColumns.segment();
            long targetIndex = 0;
            for (int block = 0; block < blockRowCounts.length; block++) {
                long first = source.getRowOffset(block);
                for (long row = first; row < first + blockRowCounts[block]; row++) {
                    for (int position : positions) {
                        type.write(
                                targetSegment,
                                targetIndex++,
                                type.read(sourceSegment, row * columns.length + position));
                    }
                }
            }
            return keptColumns;
        }
    }

    void discard() {
        buffer.close();
    }

    private static ColumnStatistics[] createStatistics(int count) {
        return Stream.generate(ColumnStatistics::new).limit(count).toArray(ColumnStatistics[]::new);
    }

    private final class BlockParser implements RowTokenizer.RowVisitor {
        private final NumberNotation notation = source.notation();
        private final ColumnStatistics[] blockStatistics = createStatistics(columns.length);
        private final MemorySegment outputSegment;
        private final List<String> rowNames;
        private int rowCount;

        /** Elements are copied to {@link #outputSegment} in batches, as one access to a segment is a deep call chain. */
        private final long[] batch = new long[BATCH_SIZE];

        private int batchCount;
        private long writtenCount;

        BlockParser(int block) {
            rowNames = rowNamesByBlock.get(block);
            outputSegment = buffer.segment().asSlice(source.getRowOffset(block) * columns.length * ELEMENT_BYTES);
        }

        void parse(DelimitedFile.BlockRows block) {
            block.forEachRow(this);
            flushBatch();
            synchronized (columnStatistics) {
                blockRowCounts[block.index()] = rowCount;
                for (int position = 0; position < columns.length; position++) {
                    columnStatistics[position].merge(blockStatistics[position]);
                }
            }
        }

        @Override
        public void visit(RowFields fields, long line) {
            if (collectsRowNames) {
                rowNames.add(FormulaEscaping.unescape(source.requireDecoded(fields.getText(0), line)));
            }
            if (rowCount++ == 0) {
                inheritFirstNumbers(line);
            }
            for (int position = 0; position < columns.length; position++) {
                int column = columns[position];
                batch[batchCount++] = type == DType.F64
                        ? Double.doubleToRawLongBits(parseFloating(fields, column, line, blockStatistics[position]))
                        : parseInteger(fields.getText(column), line, blockStatistics[position]);
                if (batchCount == BATCH_SIZE) {
                    flushBatch();
                }
            }
        }

        /** A column's first number takes the slow path, which need not be repeated if one precedes {@code line}. */
        private void inheritFirstNumbers(long line) {
            synchronized (columnStatistics) {
                for (int position = 0; position < columns.length; position++) {
                    LocatedField number = columnStatistics[position].firstNumber;
                    blockStatistics[position].firstNumber = number != null && number.line() < line ? number : null;
                }
            }
        }

        private void flushBatch() {
            MemorySegment.copy(
                    batch, 0, outputSegment, ValueLayout.JAVA_LONG_UNALIGNED, writtenCount * ELEMENT_BYTES, batchCount);
            writtenCount += batchCount;
            batchCount = 0;
        }

        private double parseFloating(RowFields fields, int column, long line, ColumnStatistics statistics) {
            if (fields.getLength(column) == 0) {
                return Double.NaN;
            }
            double value = statistics.firstNumber != null ? fields.parsePlainNumber(column, notation) : Double.NaN;
            // Most values are fractions, for which the text need not be examined.
            if (Math.abs(value) < NumberText.EXACT_INTEGER_LIMIT
                    && (value != Math.rint(value)
                            || statistics.firstPaddedNumber != null
                            || !fields.hasLeadingZero(column))) {
                statistics.numberCount++;
                statistics.hasNonZeroPlainNumber |= value != 0;
                return value;
            }
            return parseText(fields.getText(column), line, statistics);
        }

        private double parseText(String text, long line, ColumnStatistics statistics) {
            OptionalDouble parsed = notation.parseValue(text);
            double value = parsed.orElse(Double.NaN);
            if (parsed.isEmpty()) {
                statistics.addText(text, line);
            } else if (Double.isNaN(value)) {
                statistics.hasMissingMarker = true;
            } else {
                statistics.addNumber(text, value, line);
                statistics.hasRoundedInteger = statistics.hasRoundedInteger || notation.isRoundedInteger(text, value);
            }
            return value;
        }

        private long parseInteger(String text, long line, ColumnStatistics statistics) {
            OptionalLong value = notation.parseInteger(text, type);
            if (value.isEmpty()) {
                statistics.addText(text, line);
            }
            return value.orElse(0);
        }
    }
}
