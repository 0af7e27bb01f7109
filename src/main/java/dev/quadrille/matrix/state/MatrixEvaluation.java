package dev.quadrille.matrix.state;

import static dev.quadrille.matrix.MatrixInternals.getPlanes;
import static dev.quadrille.matrix.MatrixInternals.getState;
import static dev.quadrille.matrix.MatrixInternals.peekNode;

import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.Node;
import dev.quadrille.matrix.IterationStep;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.matrix.Range;
import dev.quadrille.matrix.complex.Interleaving;
import dev.quadrille.session.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.PrimitiveIterator;

/** Joint evaluation of several matrices, and {@code iterate}. */
public final class MatrixEvaluation {
    private MatrixEvaluation() {}

    public static void eval(List<Matrix> matrices) {
        Session.current().evaluator().evaluate(listNodes(matrices));
    }

    /**
     * The nodes that evaluate {@code matrices}: those of their planes. On a GPU, the parts of a complex matrix are views of
     * one interleaved buffer where possible, which a Fourier transform can read without a copy.
     */
    public static List<Node> listNodes(List<Matrix> matrices) {
        List<Node> nodes = new ArrayList<>(matrices.size());
        for (Matrix matrix : matrices) {
            List<Matrix> planes = getPlanes(matrix);
            List<Node> planeNodes = Lists.map(planes, MatrixInternals::peekNode);
            if (planes.size() == 1 || planeNodes.getFirst().device().isHost()) {
                nodes.addAll(planeNodes);
            } else {
                nodes.addAll(Interleaving.findSource(planeNodes)
                        .or(() -> tryInterleave(planes.getFirst(), planes.getLast()))
                        .map(List::of)
                        .orElse(planeNodes));
            }
        }
        return nodes;
    }

    /** Redefines two planes as views of the returned node, unless one was used, since gradients refer to its node. */
    private static Optional<Node> tryInterleave(Matrix realPlane, Matrix imagPlane) {
        Node real = peekNode(realPlane);
        Node imag = peekNode(imagPlane);
        MatrixState realState = getState(realPlane);
        MatrixState imagState = getState(imagPlane);
        if (real.rows() != imag.rows()
                || real.cols() != imag.cols()
                || real.size() == 0
                || !realState.isRedefinable()
                || !imagState.isRedefinable()
                || Session.current().validator().isLarge(real.device(), 2 * real.bytes())) {
            return Optional.empty();
        }
        Node interleaved = Interleaving.interleaveParts(List.of(real, imag));
        realState.redefine(real, Interleaving.viewPart(interleaved, 0));
        imagState.redefine(imag, Interleaving.viewPart(interleaved, 1));
        return Optional.of(interleaved);
    }

    /**
     * The steps only build the graph, so the compiler may fuse them; the runtime bounds the size of the unevaluated
     * graph.
     */
    public static <S> S iterate(Range range, S initial, IterationStep<S> step) {
        S state = initial;
        for (PrimitiveIterator.OfLong indices = range.iterator(); indices.hasNext(); ) {
            Interrupts.throwIfInterrupted("iterate");
            state = step.next(indices.nextLong(), state);
        }
        return state;
    }
}
