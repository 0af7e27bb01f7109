package dev.quadrille.runtime;

import dev.quadrille.graph.Node;
import dev.quadrille.graph.StridedRegion;

/** The elements of a matrix at evenly spaced rows and columns. It is never empty. */
record MatrixRegion(Indices rows, Indices columns) {
    /** The indices {@code start + step * k} for k from 0 to {@code count - 1}; {@code step} may be negative. */
    record Indices(long start, long step, long count) {
        /** The consecutive indices from {@code first} to {@code last}, in ascending order whichever is larger. */
        static Indices between(long first, long last) {
            return new Indices(Math.min(first, last), 1, Math.abs(last - first) + 1);
        }

        long get(long position) {
            return start + step * position;
        }

        long getMin() {
            return step > 0 ? start : get(count - 1);
        }

        long getMax() {
            return step > 0 ? get(count - 1) : start;
        }

        private boolean mayOverlap(Indices other) {
            return getMin() <= other.getMax() && other.getMin() <= getMax();
        }

        /** The values of k whose index is in {@code bounds}, which has step 1; the count is 0 or less if none is. */
        Indices findPositionsIn(Indices bounds) {
            long low = bounds.start - start;
            long high = low + bounds.count - 1;
            long first = Math.max(0, Math.ceilDiv(step > 0 ? low : high, step));
            long last = Math.min(count - 1, Math.floorDiv(step > 0 ? high : low, step));
            return new Indices(first, 1, last - first + 1);
        }
    }

    /** The region of a block of {@code rowCount x columnCount} elements in a matrix with {@code width} columns. */
    static MatrixRegion of(StridedRegion region, long rowCount, long columnCount, long width) {
        long row = region.offset() / width;
        long rowStep = rowCount == 1 || region.rowStride() == width ? 1 : region.rowStride() / width;
        return new MatrixRegion(
                new Indices(row, rowStep, rowCount),
                new Indices(region.offset() - row * width, columnCount == 1 ? 1 : region.columnStride(), columnCount));
    }

    static MatrixRegion ofElement(long index, long width) {
        return of(StridedRegion.ofBlock(0, index, width), 1, 1, width);
    }

    static MatrixRegion ofWhole(Node node) {
        return new MatrixRegion(new Indices(0, 1, node.rows()), new Indices(0, 1, node.cols()));
    }

    /** Whether the bounding boxes of the two regions intersect. */
    boolean mayOverlap(MatrixRegion other) {
        return rows.mayOverlap(other.rows) && columns.mayOverlap(other.columns);
    }

    long size() {
        return rows.count * columns.count;
    }

    /** The index map of this region in a row-major matrix with {@code width} columns. */
    StridedRegion toStridedRegion(long width) {
        return new StridedRegion(rows.start * width + columns.start, rows.step * width, columns.step);
    }
}
