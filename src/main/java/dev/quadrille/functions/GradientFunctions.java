package dev.quadrille.functions;

import dev.quadrille.autodiff.Gradients;
import dev.quadrille.autodiff.ValueAndGrad;
import dev.quadrille.matrix.Matrix;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The free functions for automatic differentiation. */
public class GradientFunctions extends SparseFunctions {
    GradientFunctions() {}

    /**
     * The gradient of the 1 x 1 {@code loss} with respect to {@code variable}, a matrix that it was computed from.
     * {@snippet :
     * var x = row(1, 2, 3);
     * grad(x.square().sum(), x)
     * }
     */
    public static Matrix grad(Matrix loss, Matrix variable) {
        return grads(loss, variable).getFirst();
    }

    /**
     * The gradients of the 1 x 1 {@code loss} with respect to {@code variables}; they share intermediates when
     * evaluated together.
     * {@snippet :
     * var w = row(1, 2);
     * var b = row(3, 4);
     * grads(w.mul(b).sum(), w, b)
     * }
     */
    public static List<Matrix> grads(Matrix loss, Matrix... variables) {
        return grads(loss, List.of(variables));
    }

    /** The gradients of the 1 x 1 {@code loss} with respect to a list of {@code variables}. */
    public static List<Matrix> grads(Matrix loss, List<Matrix> variables) {
        return Gradients.computeGradients(loss, variables);
    }

    /**
     * The 1 x 1 value of {@code function} at {@code point} and its gradient, without a limit on the size of the graph.
     * {@snippet :
     * valueAndGrad(x -> x.square().sum(), row(1, 2, 3))
     * }
     */
    public static ValueAndGrad<Matrix> valueAndGrad(UnaryOperator<Matrix> function, Matrix point) {
        ValueAndGrad<List<Matrix>> result =
                Gradients.computeValueAndGradients(each -> function.apply(each.getFirst()), List.of(point));
        return new ValueAndGrad<>(result.value(), result.grad().getFirst());
    }

    /**
     * As {@code valueAndGrad}, for a function of a list of matrices.
     * {@snippet :
     * valueAndGrads(p -> p.get(0).mul(p.get(1)).sum(), List.of(row(1, 2), row(3, 4)))
     * }
     *
     * @param function maps {@code point} to a 1 x 1 loss
     * @param point the arguments at which to differentiate
     */
    public static ValueAndGrad<List<Matrix>> valueAndGrads(
            Function<List<Matrix>, Matrix> function, List<Matrix> point) {
        return Gradients.computeValueAndGradients(function, point);
    }
}
