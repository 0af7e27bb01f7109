package dev.quadrille.autodiff;

import dev.quadrille.graph.LibraryFunction;
import dev.quadrille.matrix.Matrix;
import java.util.List;

/** A function computed outside the graph that supplies its own gradient rule. */
public interface DifferentiableFunction extends LibraryFunction {
    /** The gradient with respect to operand {@code index}, given the {@code gradient} of {@code result}. */
    Matrix computeVjp(int index, List<Matrix> operands, Matrix result, Matrix gradient);
}
