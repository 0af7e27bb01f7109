package dev.quadrille.matrix.text;

import dev.quadrille.graph.Node;
import dev.quadrille.graph.StridedRegion;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.PrintOptions;
import dev.quadrille.matrix.indexing.AxisSlice;
import dev.quadrille.matrix.indexing.BlockSelection;
import dev.quadrille.runtime.HostAccess;
import dev.quadrille.session.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.stream.LongStream;

/** The elements of a matrix that are printed: all of a short axis, and both ends of a long one. */
record EdgeItems(Node source, List<AxisSlice> rows, List<AxisSlice> columns) {
    /** An axis of up to this multiple of {@code edgeItems} is printed in full. */
    private static final long WHOLE_AXIS_FACTOR = 6;

    static EdgeItems of(Node source) {
        return new EdgeItems(source, selectEdgeSlices(source.rows()), selectEdgeSlices(source.cols()));
    }

    static long[] listIndices(List<AxisSlice> slices) {
        return slices.stream()
                .flatMapToLong(slice -> LongStream.range(0, slice.count()).map(slice::mapIndex))
                .toArray();
    }

    /** Estimates the cost of {@link #fetch}, in additions. */
    long estimateCost() {
        return source.isUnevaluated() ? Session.current().evaluator().estimateEvaluationCost(concatenateCorners()) : 0;
    }

    /** The bits of the printed elements, indexed by column and then by row. */
    long[][] fetch() {
        long[] rowIndices = listIndices(rows);
        long[] columnIndices = listIndices(columns);
        HostAccess access = Session.current().hostAccess();
        if (!source.isUnevaluated() && !isWhole()) {
            // Reading materialized elements individually is faster than compiling a gather kernel.
            return tabulate(
                    rowIndices.length,
                    columnIndices.length,
                    (row, column) -> access.readElement(
                            source, rowIndices[(int) row] * source.cols() + columnIndices[(int) column]));
        }
        return access.read(
                concatenateCorners(),
                segment -> tabulate(
                        rowIndices.length,
                        columnIndices.length,
                        (row, column) -> source.dtype().read(segment, row * columnIndices.length + column)));
    }

    private boolean isWhole() {
        return rows.size() == 1 && columns.size() == 1;
    }

    private Node concatenateCorners() {
        if (isWhole()) {
            return source;
        }
        long height = rows.getFirst().count();
        long width = columns.getFirst().count();
        long totalWidth = width * columns.size();
        List<Node> slices = new ArrayList<>();
        List<StridedRegion> regions = new ArrayList<>();
        for (int rowBlock = 0; rowBlock < rows.size(); rowBlock++) {
            for (int columnBlock = 0; columnBlock < columns.size(); columnBlock++) {
                slices.add(new BlockSelection(rows.get(rowBlock), columns.get(columnBlock)).select(source));
                regions.add(StridedRegion.ofBlock(rowBlock * height, columnBlock * width, totalWidth));
            }
        }
        return Views.insertSlices(source.dtype(), height * rows.size(), totalWidth, slices, regions);
    }

    private static long[][] tabulate(int height, int width, LongBinaryOperator readElement) {
        long[][] bits = new long[width][height];
        for (int column = 0; column < width; column++) {
            for (int row = 0; row < height; row++) {
                bits[column][row] = readElement.applyAsLong(row, column);
            }
        }
        return bits;
    }

    static List<AxisSlice> selectEdgeSlices(long size) {
        int edgeItems = PrintOptions.current().edgeItems();
        return size <= WHOLE_AXIS_FACTOR * edgeItems
                ? List.of(AxisSlice.full(size))
                : List.of(AxisSlice.full(edgeItems), new AxisSlice(size - edgeItems, 1, edgeItems));
    }
}
