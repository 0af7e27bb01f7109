package dev.quadrille.sparse;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The options of {@code cg}, {@code gmres} and sparse {@code lstsq}. Each method returns a changed copy. */
public final class IterativeOptions {
    private static final int DEFAULT_RESTART = 30;

    // Assigned only on a copy that has not been returned yet. Zero and null stand for the solver's default.
    double tolerance;
    long maxIterations;
    int restart = DEFAULT_RESTART;

    @Nullable
    Preconditioner preconditioner;

    @Nullable
    UnaryOperator<Matrix> inverse;

    @Nullable
    Matrix initialGuess;

    /** The iteration ends when the norm of the residual is at most {@code rtol} times that of the right-hand side. */
    public IterativeOptions tolerance(double rtol) {
        require(rtol > 0 && rtol < 1, "tolerance", "rtol must be between 0 and 1, but is " + rtol);
        return copyWith(copy -> copy.tolerance = rtol);
    }

    /** Not converging in {@code count} iterations is an error. The default is 10 for each unknown, and at least 1000. */
    public IterativeOptions maxIterations(long count) {
        require(count > 0, "maxIterations", "count must be positive, but is " + count);
        return copyWith(copy -> copy.maxIterations = count);
    }

    /** {@code gmres} restarts after {@code count} iterations, and stores as many vectors. The default is 30. */
    public IterativeOptions restart(int count) {
        require(count > 0, "restart", "count must be positive, but is " + count);
        return copyWith(copy -> copy.restart = count);
    }

    /** Uses the built-in preconditioner {@code kind}. The default is {@code JACOBI} for a sparse matrix. */
    public IterativeOptions preconditioner(Preconditioner kind) {
        return copyWith(copy -> {
            copy.preconditioner = kind;
            copy.inverse = null;
        });
    }

    /** Uses the linear function {@code approximateInverse}, from a column to a column, as the preconditioner. */
    public IterativeOptions preconditioner(UnaryOperator<Matrix> approximateInverse) {
        return copyWith(copy -> {
            copy.preconditioner = null;
            copy.inverse = approximateInverse;
        });
    }

    /** Starts from {@code x0}, which has the shape of the solution, instead of 0. */
    public IterativeOptions initialGuess(Matrix x0) {
        return copyWith(copy -> copy.initialGuess = x0.detach());
    }

    @Override
    public String toString() {
        return "IterativeOptions[tolerance=" + (tolerance == 0 ? "default" : tolerance) + ", maxIterations="
                + (maxIterations == 0 ? "default" : maxIterations) + ", restart=" + restart + ", preconditioner="
                + (inverse != null ? "function" : Objects.toString(preconditioner, "default")) + "]";
    }

    /** The same options for another right-hand side. */
    IterativeOptions withoutInitialGuess() {
        return copyWith(copy -> copy.initialGuess = null);
    }

    private IterativeOptions copyWith(Consumer<IterativeOptions> change) {
        IterativeOptions copy = new IterativeOptions();
        copy.tolerance = tolerance;
        copy.maxIterations = maxIterations;
        copy.restart = restart;
        copy.preconditioner = preconditioner;
        copy.inverse = inverse;
        copy.initialGuess = initialGuess;
        change.accept(copy);
        return copy;
    }

    private static void require(boolean condition, String operation, String detail) {
        if (!condition) {
            throw new QuadrilleException(ErrorCode.BAD_ARGUMENT, operation, detail);
        }
    }
}
