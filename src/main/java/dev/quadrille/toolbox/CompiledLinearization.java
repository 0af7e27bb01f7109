package dev.quadrille.toolbox;

import static dev.quadrille.matrix.MatrixInternals.captureNode;

import dev.quadrille.autodiff.Jacobians;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.Node;
import dev.quadrille.matrix.Matrix;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The compiled graphs of a function's value and of the rows or columns of its Jacobian. */
final class CompiledLinearization {
    /** Computes every vector of the Jacobian and then the value, or only the value if there is a {@link #pass}. */
    private final CompiledGraph main;

    /** Computes the vector whose index is its second variable. */
    private final @Nullable CompiledGraph pass;

    private final int vectorCount;
    private final int vectorSize;

    private CompiledLinearization(CompiledGraph main, @Nullable CompiledGraph pass, Jacobians.JacobianGraph jacobian) {
        this.main = main;
        this.pass = pass;
        this.vectorCount = (int) jacobian.vectorCount();
        this.vectorSize = (int) jacobian.vectors().getFirst().size();
    }

    /** Returns null if the graph from {@code variable} to {@code output} and {@code jacobian} cannot be compiled. */
    static @Nullable CompiledLinearization tryCompile(Node variable, Matrix output, Jacobians.JacobianGraph jacobian) {
        List<Node> outputs = new ArrayList<>();
        jacobian.vectors().forEach(vector -> outputs.add(captureNode(vector)));
        CompiledGraph pass = null;
        Node selector = jacobian.selector();
        if (selector != null) {
            pass = CompiledGraph.tryCompile(List.of(variable, selector), List.of(outputs.removeLast()));
            if (pass == null) {
                return null;
            }
        }
        outputs.add(captureNode(output));
        CompiledGraph main = CompiledGraph.tryCompile(List.of(variable), outputs);
        return main == null ? null : new CompiledLinearization(main, pass, jacobian);
    }

    /** Writes the vectors of the Jacobian at {@code point} to {@code elements}, and then the value. */
    void evaluate(String operation, double[] point, double[] elements) {
        main.setVariable(0, point);
        main.run(elements, pass == null ? 0 : vectorCount * vectorSize);
        if (pass != null) {
            pass.setVariable(0, point);
            for (int index = 0; index < vectorCount; index++) {
                Interrupts.throwIfInterrupted(operation);
                pass.setVariable(1, index);
                pass.run(elements, index * vectorSize);
            }
        }
    }
}
