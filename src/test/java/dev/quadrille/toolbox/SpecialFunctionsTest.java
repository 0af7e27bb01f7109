package dev.quadrille.toolbox;

import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.hessian;
import static dev.quadrille.Workbench.hypot;
import static dev.quadrille.Workbench.linspace;
import static dev.quadrille.Workbench.logspace;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.vstack;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Session;
import dev.quadrille.testing.OnEveryDevice;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpecialFunctionsTest {
    @TempDir
    Path directory;

    private final PythonComparison python = new PythonComparison();

    @OnEveryDevice
    void specialFunctionsMatchMpmath() throws IOException {
        double tolerance = Session.current().device().isHost() ? 3e-15 : 2e-14;
        Matrix x = python.define(
                "x", vstack(linspace(-6.1, 26, 101), column(1e-300, -1e-9, 0.999999, 1.000001, 2.000001, 7.99)));
        Matrix u = python.define("u", vstack(linspace(-0.99, 0.999, 40), column(1e-200, 1 - 1e-15, -0.9999999)));
        Matrix large = python.define("large", vstack(logspace(0.1, 300, 40), column(1 + 1e-12, 3e8)));
        Matrix q = python.define("q", vstack(logspace(-300, -21, 20), logspace(-20, 0.3, 30)));

        python.expect("exact(mp.erfc, x)", x.erfc(), tolerance, 0);
        python.expect("exact(mp.erfinv, u)", u.erfinv(), tolerance, 0);
        python.expect("special.erfcinv(q)", q.erfcinv(), tolerance, 0);
        python.expect("exact(lambda v: mp.loggamma(v).real, abs(x))", x.abs().gammaln(), tolerance, 0);
        python.expect("exact(lambda v: mp.loggamma(v).real, x)", x.gammaln(), tolerance, tolerance);
        python.expect("exact(mp.loggamma, large)", large.gammaln(), tolerance, 0);
        python.expect("exact(mp.digamma, x)", x.digamma(), 1e-14, 1e-14);
        python.expect(
                "exact(mp.asinh, np.r_[x, -large])", vstack(x, large.neg()).asinh(), tolerance, 0);
        python.expect("exact(mp.acosh, large)", large.acosh(), tolerance, 0);
        python.expect("exact(mp.atanh, u)", u.atanh(), tolerance, 0);
        python.expect(
                "np.hypot(np.r_[large, q], np.r_[large, q] / 3)",
                hypot(vstack(large, q), vstack(large, q).div(3)),
                tolerance,
                0);
        python.expect("np.logaddexp(0, 100 * x)", x.mul(100).softplus(), tolerance, 0);
        python.expect("special.erfc(np.float32(x / 3))", x.div(3).to(DType.F32).erfc(), 2e-6, 0);
        python.expect(
                "special.gammaln(np.float32(abs(u) + 2.1))",
                u.abs().add(2.1).to(DType.F32).gammaln(),
                2e-6,
                0);
        python.verify(directory);
    }

    @Test
    void edgeValuesMatchSciPy() throws IOException {
        Matrix x = python.define("x", matrix("0; 1; -1; 2; -2; inf; nan").add(0.0));
        Matrix v = python.define("v", matrix("-27; -2.5; -1e-9; 0; 0.125; 1.005; 1234.567; 1e300; inf; nan"));

        python.expect("special.erfc(np.r_[x, -x])", vstack(x, x.neg()).erfc());
        python.expect("special.erfinv(x)", x.erfinv());
        python.expect("special.erfcinv(x)", x.erfcinv());
        python.expect("special.gammaln(x)", x.gammaln());
        python.expect("np.arcsinh(x)", x.asinh());
        python.expect("np.arccosh(np.r_[x, -x])", vstack(x, x.neg()).acosh());
        python.expect("np.arctanh(x)", x.atanh());
        python.expect("np.hypot.outer(x, -x)", x.hypot(x.neg().t()));
        python.expect(
                "np.logaddexp.outer(np.r_[x, -x], -x)",
                vstack(x, x.neg()).logAddExp(x.neg().t()));
        python.expect("np.isinf(v)", v.isInf());
        python.expect("np.trunc(v)", v.trunc());
        python.expect("np.cbrt(v)", v.cbrt(), 3e-16, 0);
        python.expect("np.sinc(v[:7])", v.head(7).sinc());
        python.expect("[np.round(v, 2), np.round(v, -1)]", vstack(v.round(2), v.round(-1)));
        python.expect(
                "np.round([15, 25, -15, -26, 0], -1)",
                column(15, 25, -15, -26, 0).to(DType.I32).round(-1));
        python.verify(directory);
        assertFails(
                ErrorCode.BAD_ARGUMENT, () -> column(127).to(DType.I8).round(-1).eval(), "does not fit I8");
    }

    @Test
    void softplusHasSecondDerivativeAtZero() {
        assertElements(hessian(x -> x.softplus().sum(), column(0)), "0.25");
    }
}
