package dev.quadrille.functions;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.toolbox.Derivatives;
import dev.quadrille.toolbox.integrate.AdaptiveQuadrature;
import dev.quadrille.toolbox.integrate.OdeFunction;
import dev.quadrille.toolbox.integrate.OdeOptions;
import dev.quadrille.toolbox.integrate.OdeSolver;
import dev.quadrille.toolbox.optimize.CurveFit;
import dev.quadrille.toolbox.optimize.CurveFitter;
import dev.quadrille.toolbox.optimize.FitOptions;
import dev.quadrille.toolbox.optimize.LbfgsMinimizer;
import dev.quadrille.toolbox.optimize.MinimizeOptions;
import dev.quadrille.toolbox.optimize.Minimum;
import dev.quadrille.toolbox.optimize.RootFinder;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** The free functions that fit, minimize, solve and integrate users' functions. */
public class SolverFunctions extends StatisticsFunctions {
    SolverFunctions() {}

    /**
     * Fits the model {@code f(x, p)} to {@code y} by nonlinear least squares, starting from the parameters
     * {@code p0}. Inside {@code f}, {@code p} has the shape of {@code p0}.
     *
     * {@snippet :
     * var t = linspace(0, 4, 30);
     * var y = t.mul(-1.3).exp().mul(2.5).add(randn(30, 1).mul(0.02));
     * curveFit((x, p) -> x.mul(p.row(1)).exp().mul(p.row(0)), t, y, column(1, -1))
     * }
     */
    public static CurveFit curveFit(BinaryOperator<Matrix> f, Matrix x, Matrix y, Matrix p0) {
        return curveFit(f, x, y, p0, FitOptions.DEFAULT);
    }

    /**
     * Fits the model {@code f(x, p)} to {@code y} from {@code p0}, with the weights and bounds in {@code options}.
     */
    public static CurveFit curveFit(BinaryOperator<Matrix> f, Matrix x, Matrix y, Matrix p0, FitOptions options) {
        return CurveFitter.fit(f, x, y, p0, options);
    }

    /**
     * The default options of {@code curveFit}.
     *
     * {@snippet :
     * fitOptions().sigma(column(0.1, 0.2)).bounds(0, 10)
     * }
     */
    public static FitOptions fitOptions() {
        return FitOptions.DEFAULT;
    }

    /**
     * Finds a local minimum of the 1 x 1 function {@code f} by L-BFGS on its exact gradient, starting from
     * {@code x0}.
     *
     * {@snippet :
     * minimize(p -> p.sub(column(1, 2)).cosh().sum(), zeros(2, 1)).x()
     * }
     */
    public static Minimum minimize(UnaryOperator<Matrix> f, Matrix x0) {
        return minimize(f, x0, MinimizeOptions.DEFAULT);
    }

    /** Finds a local minimum of {@code f} from {@code x0}, with the bounds and tolerance in {@code options}. */
    public static Minimum minimize(UnaryOperator<Matrix> f, Matrix x0, MinimizeOptions options) {
        return LbfgsMinimizer.minimize(f, x0, options);
    }

    /**
     * The default options of {@code minimize}.
     *
     * {@snippet :
     * minimizeOptions().bounds(0, 1)
     * }
     */
    public static MinimizeOptions minimizeOptions() {
        return MinimizeOptions.DEFAULT;
    }

    /**
     * Finds a point near {@code x0} at which every element of {@code f} is 0.
     *
     * {@snippet :
     * findRoot(x -> x.cos().sub(x), column(1))
     * }
     */
    public static Matrix findRoot(UnaryOperator<Matrix> f, Matrix x0) {
        return RootFinder.findNear(f, x0);
    }

    /** Finds a root of {@code f} near the number {@code x0}, as a 1 x 1 matrix. */
    public static Matrix findRoot(UnaryOperator<Matrix> f, double x0) {
        return RootFinder.findNear(f, MatrixFactory.column(x0));
    }

    /** Finds a root of the 1 x 1 function {@code f} between {@code a} and {@code b}, where it has opposite signs. */
    public static Matrix findRoot(UnaryOperator<Matrix> f, double a, double b) {
        return RootFinder.findBetween(f, a, b);
    }

    /**
     * The integral of the element-wise function {@code f} from {@code a} to {@code b}, which may be infinite, to
     * about 10 digits.
     *
     * {@snippet :
     * integrate(x -> x.square().neg().exp(), 0, Double.POSITIVE_INFINITY)
     * }
     */
    public static double integrate(UnaryOperator<Matrix> f, double a, double b) {
        return integrate(f, a, b, AdaptiveQuadrature.DEFAULT_TOLERANCE);
    }

    /** The integral of {@code f} from {@code a} to {@code b}, with the relative error {@code tolerance}. */
    public static double integrate(UnaryOperator<Matrix> f, double a, double b, double tolerance) {
        return AdaptiveQuadrature.integrate(f, a, b, tolerance);
    }

    /**
     * The exact Jacobian of {@code f} at {@code x}, with a row for each element of the result and a column for each
     * of {@code x}.
     *
     * {@snippet :
     * jacobian(v -> v.square().cumsum(), column(1, 2, 3))
     * }
     */
    public static Matrix jacobian(UnaryOperator<Matrix> f, Matrix x) {
        return Derivatives.computeJacobian(f, x);
    }

    /**
     * The exact matrix of the second derivatives of the 1 x 1 function {@code f} at {@code x}.
     *
     * {@snippet :
     * hessian(v -> v.prod(), column(1, 2, 3))
     * }
     */
    public static Matrix hessian(UnaryOperator<Matrix> f, Matrix x) {
        return Derivatives.computeHessian(f, x);
    }

    /**
     * Solves {@code dy/dt = f(t, y)}, where {@code y0} is the state at the first of {@code times}. The result has a
     * row for each time. A stiff problem is detected and solved by an implicit method.
     *
     * {@snippet :
     * solveOde((t, y) -> vstack(y.row(1), y.row(0).neg()), linspace(0, 3, 4), column(1, 0))
     * }
     */
    public static Matrix solveOde(OdeFunction f, Matrix times, Matrix y0) {
        return solveOde(f, times, y0, OdeOptions.DEFAULT);
    }

    /**
     * Solves {@code dy/dt = f(t, y)} at {@code times} from {@code y0}, with the tolerances and method in
     * {@code options}.
     */
    public static Matrix solveOde(OdeFunction f, Matrix times, Matrix y0, OdeOptions options) {
        return OdeSolver.solve(f, times, y0, options);
    }

    /**
     * The default options of {@code solveOde}.
     *
     * {@snippet :
     * odeOptions().rtol(1e-10).stiff()
     * }
     */
    public static OdeOptions odeOptions() {
        return OdeOptions.DEFAULT;
    }
}
