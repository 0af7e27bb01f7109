package dev.quadrille.cluster.program;

import dev.quadrille.graph.DType;
import java.util.List;

/**
 * The element type and the columns of a row block.
 *
 * @param columnNames one name for each column, or none
 */
public record BlockSchema(DType dtype, long cols, List<String> columnNames) {
    public long getRowBytes() {
        return Math.max(1, cols * dtype.bytes());
    }
}
