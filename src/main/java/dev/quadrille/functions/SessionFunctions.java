package dev.quadrille.functions;

import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.state.LazyResultTracker;
import dev.quadrille.matrix.state.MatrixEvaluation;
import dev.quadrille.matrix.state.ReturnedMatrices;
import dev.quadrille.session.DeviceList;
import dev.quadrille.session.Explanation;
import dev.quadrille.session.Output;
import dev.quadrille.session.Profile;
import dev.quadrille.session.Session;
import dev.quadrille.session.Timing;
import dev.quadrille.session.Tuning;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The free functions that select a device, inspect the session and display values. */
public class SessionFunctions extends WorkspaceFunctions {
    public SessionFunctions() {}

    /**
     * The session, with its device, memory budget and counts of compiles and launches.
     * {@snippet :
     * session().stats()
     * }
     */
    public static Session session() {
        return Session.current();
    }

    /**
     * The devices of this machine, and for each absent kind the reason.
     * {@snippet :
     * devices()
     * }
     */
    public static DeviceList devices() {
        return session().devices();
    }

    /**
     * Creates new matrices on {@code device}: {@code cpu}, {@code opencl} or {@code cuda}, with {@code :N} to select
     * among several.
     * {@snippet :
     * use("cpu");
     * }
     */
    public static void use(String device) {
        session().use(device);
    }

    /**
     * Runs {@code body}, then immediately releases every matrix that it created on this thread, except those that it
     * returns, alone or in a list, map or record. Older matrices keep what {@code body} wrote to them. Scopes are
     * optional.
     * {@snippet :
     * scope(() -> randn(100, 100).exp().sum().eval())
     * }
     */
    public static <T extends @Nullable Object> T scope(Supplier<T> body) {
        return ReturnedMatrices.runInScope(body);
    }

    /** As {@code scope}, for a body that returns nothing. */
    public static void scope(Runnable body) {
        ReturnedMatrices.runInScope(toSupplier(body));
    }

    /**
     * The kernels and transfers that evaluating {@code matrix} would run. It evaluates nothing.
     * {@snippet :
     * explain(randn(100, 100).exp().sum())
     * }
     */
    public static Explanation explain(Matrix matrix) {
        return explain(matrix, matrix.device());
    }

    /**
     * As {@code explain}, with the code that another kind of device would run; it need not be present.
     *
     * @param device a device kind, such as {@code "cuda"}
     */
    public static Explanation explain(Matrix matrix, String device) {
        return session()
                .explain(
                        MatrixEvaluation.listNodes(List.of(matrix)),
                        formatShape(matrix) + " " + matrix.dtype(),
                        device);
    }

    /**
     * Runs the body, computes what it returns, and gives the calls, device time and rate of each kernel.
     * {@snippet :
     * profile(() -> randn(100, 100).exp().sum())
     * }
     *
     * @param body the code to run
     */
    public static Profile profile(Supplier<?> body) {
        return session().profile(() -> LazyResultTracker.runToCompletion(body::get));
    }

    /** As {@code profile}, for a body that returns nothing. The matrices that it makes or changes are computed. */
    public static Profile profile(Runnable body) {
        return profile(toSupplier(body));
    }

    /**
     * Finds the fastest kernel parameters for the current GPU, also for the sizes of the latest products, and saves
     * them to disk. It takes about a minute, and is optional.
     * {@snippet lang=text :
     * use("cuda");
     * tune()
     * }
     */
    public static Tuning tune() {
        return session().tune();
    }

    /**
     * Repeats the body for about 1.5 s, each time computing what it returns and waiting for it.
     * {@snippet :
     * timeit(() -> randn(100, 100).exp().sum())
     * }
     *
     * @param body the code to run
     */
    public static Timing timeit(Supplier<?> body) {
        return Timing.of(() -> LazyResultTracker.runToCompletion(body::get));
    }

    /** As {@code timeit}, for a body that returns nothing. The matrices that it makes or changes are computed. */
    public static Timing timeit(Runnable body) {
        return timeit(toSupplier(body));
    }

    private static Supplier<List<Matrix>> toSupplier(Runnable body) {
        return () -> {
            body.run();
            return List.of();
        };
    }

    /**
     * An alias of {@code print}, as in IPython.
     * {@snippet :
     * display(matrix("1 2; 3 4"));
     * }
     *
     * @param value a matrix, plot, table or any other object
     */
    public static void display(Object value) {
        print(value);
    }

    /**
     * Displays {@code value}. In a notebook, it replaces the value last displayed under {@code name}.
     * {@snippet :
     * for (long step : range(3)) { updateDisplay("step", step); }
     * }
     */
    public static void updateDisplay(String name, Object value) {
        Output.current().update(name, value);
    }
}
