import static dev.quadrille.Workbench.*;

import dev.quadrille.matrix.Matrix;

/** Factorizations and iterative solvers. solvers.py has the same programs. */
final class Solvers {
    private Solvers() {}

    /** Modified Gram-Schmidt; returns Q. */
    static Matrix orthogonalizeGramSchmidt(Matrix input) {
        var a = input.copy();
        for (long k = 0; k < a.cols(); k++) {
            var q = a.col(k).div(a.col(k).norm());
            var trailing = range(k + 1, a.cols());
            var trailingColumns = a.slice(ALL, trailing);
            a.set(ALL, trailing, trailingColumns.sub(outer(q, q.t().matmul(trailingColumns))));
            a.set(ALL, range(k, k + 1), q);
        }
        return a;
    }

    /** Gaussian elimination without pivoting; returns L and U in one matrix. */
    static Matrix factorizeLu(Matrix input) {
        var a = input.copy();
        for (long k = 0; k < a.rows() - 1; k++) {
            var pivot = range(k, k + 1);
            var trailing = range(k + 1, a.rows());
            a.set(trailing, pivot, a.slice(trailing, pivot).div(a.get(k, k)));
            var update = outer(a.slice(trailing, pivot), a.slice(pivot, trailing));
            a.set(trailing, trailing, a.slice(trailing, trailing).sub(update));
        }
        return a;
    }

    /** The Yule-Walker equations for the autocorrelations {@code r}. */
    static Matrix solveDurbin(Matrix r) {
        var y = zeros(r.rows(), 1);
        double alpha = -r.get(0);
        double beta = 1;
        y.set(0, alpha);
        for (long k = 1; k < r.rows(); k++) {
            beta *= 1 - alpha * alpha;
            var known = y.slice(range(k), ALL);
            alpha = -(r.get(k) + r.slice(range(k), ALL).flip(0).dot(known).item()) / beta;
            y.set(range(k), ALL, known.add(known.flip(0).mul(alpha)));
            y.set(k, alpha);
        }
        return y;
    }

    static Matrix substituteForward(Matrix lower, Matrix b) {
        var x = zeros(b.rows(), b.cols());
        for (long i = 0; i < b.rows(); i++) {
            var known = lower.slice(range(i, i + 1), range(i)).matmul(x.slice(range(i), ALL));
            x.set(range(i, i + 1), ALL, b.row(i).sub(known).div(lower.get(i, i)));
        }
        return x;
    }

    /** A rank-two update, then products with the transpose and with the matrix. */
    static Matrix computeGemver(Matrix a, Matrix u, Matrix v, Matrix y, Matrix z) {
        var updated = a.add(outer(u.col(0), v.col(0))).add(outer(u.col(1), v.col(1)));
        return updated.matmul(updated.t().matmul(y).mul(1.2).add(z)).mul(1.5);
    }

    static Matrix solveConjugateGradient(Matrix a, Matrix b) {
        var x = zeros(b.rows(), 1);
        var residual = b;
        var direction = b;
        double squaredNorm = b.dot(b).item();
        for (int step = 0; step < 200; step++) {
            var product = a.matmul(direction);
            double alpha = squaredNorm / direction.dot(product).item();
            x = x.add(direction.mul(alpha));
            residual = residual.sub(product.mul(alpha));
            double nextSquaredNorm = residual.dot(residual).item();
            direction = residual.add(direction.mul(nextSquaredNorm / squaredNorm));
            squaredNorm = nextSquaredNorm;
        }
        return x;
    }

    static Matrix iteratePower(Matrix a, Matrix x) {
        for (int step = 0; step < 6000; step++) {
            var product = a.matmul(x);
            x = product.div(product.norm());
        }
        return x;
    }

    /** The Floyd-Warshall algorithm. */
    static Matrix findShortestPaths(Matrix distances) {
        for (long k = 0; k < distances.rows(); k++) {
            distances = distances.minimum(distances.col(k).add(distances.row(k)));
        }
        return distances;
    }
}
