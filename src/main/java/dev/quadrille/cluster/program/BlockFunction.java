package dev.quadrille.cluster.program;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Node;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.matrix.names.AxisNames;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A traced function on the driver.
 *
 * @param captures the matrices that it uses, on {@code cpu}
 * @param outputs the type, width and names of each result
 */
public record BlockFunction(BlockProgram program, List<Node> captures, List<ResultShape> outputs) {
    /** @param rows the row count of a sum; it has no meaning for a row-wise result */
    public record ResultShape(DType dtype, long rows, long cols, AxisNames names) {
        public BlockSchema toSchema() {
            return new BlockSchema(dtype, cols, names.columns());
        }
    }

    /** The function that returns its block. */
    public static BlockFunction createIdentity(BlockSchema schema) {
        return new BlockFunction(
                new BlockProgram(List.of(), List.of(0), schema.getRowBytes()),
                List.of(),
                List.of(new ResultShape(
                        schema.dtype(), 0, schema.cols(), new AxisNames(List.of(), schema.columnNames()))));
    }

    public List<Matrix> apply(Matrix block) {
        return apply(block, captures);
    }

    /** Applies the function with {@code substitutes} instead of its captures. */
    public List<Matrix> apply(Matrix block, List<Node> substitutes) {
        List<Node> results = program.apply(MatrixInternals.captureNode(block), substitutes);
        return IntStream.range(0, results.size())
                .mapToObj(index -> Matrix.of(results.get(index), outputs.get(index).names))
                .toList();
    }
}
