package dev.quadrille.device.gpu.emitter;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.graph.AxisIndexMap;
import dev.quadrille.graph.BoundaryMap;
import dev.quadrille.graph.Edge;

/**
 * Emits the buffer index of the element ({@code row}, {@code col}). Offsets, strides and boundary parameters are kernel
 * arguments.
 */
public final class IndexEmitter {
    private IndexEmitter() {}

    /** Emits the index expression for any {@code indexMap}. */
    static String emitIndex(KernelSourceBuilder source, LoopNest loopNest, IndexMap indexMap) {
        return emitRowStart(source, loopNest, indexMap) + " + "
                + emitAxisIndex(source, indexMap.columnMap(), "col", loopNest.cols());
    }

    /** Emits the terms of the index that do not depend on the column. */
    public static String emitRowStart(KernelSourceBuilder source, LoopNest loopNest, IndexMap indexMap) {
        source.requireIndexRange(Math.abs(indexMap.offset())
                + computeExtent(indexMap.rowMap(), loopNest.rows())
                + computeExtent(indexMap.columnMap(), loopNest.cols()));
        return source.declareIndex(source.createName("offset"), indexMap.offset()) + " + "
                + emitAxisIndex(source, indexMap.rowMap(), "row", loopNest.rows());
    }

    /** Whether each row is contiguous and starts at a multiple of {@code width}. */
    public static boolean isAligned(IndexMap indexMap, int width) {
        return indexMap.columnMap().hasStride(1)
                && indexMap.offset() % width == 0
                && indexMap.rowMap().stride() % width == 0;
    }

    private static long computeExtent(AxisIndexMap axisMap, long count) {
        BoundaryMap boundary = axisMap.boundary();
        return Math.abs(axisMap.stride()) * ((boundary == null ? count : boundary.size()) - 1);
    }

    private static String emitAxisIndex(KernelSourceBuilder source, AxisIndexMap axisMap, String position, long count) {
        String stride = source.declareIndex(source.createName("stride"), axisMap.stride());
        BoundaryMap boundary = axisMap.boundary();
        if (boundary == null) {
            return position + " * " + stride;
        }
        source.requireIndexRange(Math.abs(boundary.start()) + Math.abs(boundary.step()) * count + 2 * boundary.size());
        return "%s(%s + %s * %s, %s) * %s"
                .formatted(
                        defineBoundaryFunction(source, boundary.edge()),
                        source.declareIndex(source.createName("start"), findNearestStart(boundary, count)),
                        source.declareIndex(source.createName("step"), boundary.step()),
                        position,
                        source.declareIndex(source.createName("size"), boundary.size()),
                        stride);
    }

    // Wrapping makes starts equivalent modulo the size. Chooses the one that leaves most indices in range, on the fast
    // path.
    private static long findNearestStart(BoundaryMap boundary, long count) {
        long middle = boundary.start() + boundary.step() * (count / 2);
        return boundary.edge() == Edge.WRAP
                ? boundary.start() - Math.floorDiv(middle, boundary.size()) * boundary.size()
                : boundary.start();
    }

    /**
     * Defines a function {@code (at, size)} that maps an index into range, and returns its name. Only an index more
     * than one period out of range needs a division.
     */
    public static String defineBoundaryFunction(KernelSourceBuilder source, Edge edge) {
        if (edge == Edge.ZERO || edge == Edge.NEAREST) {
            source.define("FUNCTION Index nearest(Index at, Index size) { return max(min(at, size - 1), (Index)0); }");
            return "nearest";
        }
        source.define("""
                FUNCTION Index wrap(Index at, Index size) {
                  if (at < 0 || at >= size) {
                    at += at < 0 ? size : -size;
                    if (at < 0 || at >= size) at = (at % size + size) % size;
                  }
                  return at;
                }
                """);
        if (edge == Edge.WRAP) {
            return "wrap";
        }
        source.define("""
                FUNCTION Index reflect(Index at, Index size) {
                  const Index phase = wrap(at, 2 * size);
                  return min(phase, 2 * size - 1 - phase);
                }
                """);
        return "reflect";
    }
}
