package dev.quadrille.cluster.program;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A function of one row block and some captured matrices, as data. It applies to a block of any positive row count.
 *
 * @param results indices into the block, the captures and then the statements' values
 * @param peakRowBytes the bytes for each row of the block in the widest value
 */
public record BlockProgram(List<Statement> statements, List<Integer> results, long peakRowBytes)
        implements Serializable {
    /** One node. Its {@code operands} are indices as {@link BlockProgram#results} are. */
    record Statement(
            ValueTemplate operation,
            DType dtype,
            ValueTemplate.Affine rows,
            ValueTemplate.Affine cols,
            List<Integer> operands)
            implements Serializable {}

    /** Builds the unevaluated results, on the device of {@code block}. */
    public List<Node> apply(Node block, List<Node> captures) {
        List<Node> values = new ArrayList<>(1 + captures.size() + statements.size());
        values.add(block);
        values.addAll(captures);
        for (Statement statement : statements) {
            List<Node> operands = new ArrayList<>(statement.operands.size());
            statement.operands.forEach(index -> operands.add(values.get(index)));
            values.add(new Node(
                    block.device(),
                    statement.dtype,
                    statement.rows.instantiate(block.rows()),
                    statement.cols.instantiate(block.rows()),
                    (Operation) Objects.requireNonNull(statement.operation.instantiate(block.rows())),
                    operands));
        }
        return results.stream().map(values::get).toList();
    }
}
