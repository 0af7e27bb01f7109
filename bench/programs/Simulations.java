import static dev.quadrille.Workbench.*;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import java.util.function.UnaryOperator;

/** Stencils and time stepping. simulations.py has the same programs. */
final class Simulations {
    private static final String INTERIOR = "1:-1, 1:-1";
    private static final double CAVITY_DX = 2.0 / 60;
    private static final double CAVITY_DT = 0.001;
    private static final double CAVITY_VISCOSITY = 0.1;

    private Simulations() {}

    static Matrix relaxJacobi(Matrix grid) {
        var a = grid.copy();
        for (int step = 0; step < 150; step++) {
            a.set(INTERIOR, a.slice(INTERIOR).add(sumNeighbors(a)).mul(0.2));
        }
        return a;
    }

    /** Maxwell's equations in two dimensions, by finite differences in the time domain. */
    static Matrix simulateFdtd(Matrix initialEx, Matrix initialEy, Matrix initialHz) {
        var ex = initialEx.copy();
        var ey = initialEy.copy();
        var hz = initialHz.copy();
        for (int step = 0; step < 60; step++) {
            ey.set("0, :", step);
            ey.set(
                    "1:, :",
                    ey.slice("1:, :")
                            .sub(hz.slice("1:, :").sub(hz.slice(":-1, :")).mul(0.5)));
            ex.set(
                    ":, 1:",
                    ex.slice(":, 1:")
                            .sub(hz.slice(":, 1:").sub(hz.slice(":, :-1")).mul(0.5)));
            var curl = ex.slice(":-1, 1:")
                    .sub(ex.slice(":-1, :-1"))
                    .add(ey.slice("1:, :-1"))
                    .sub(ey.slice(":-1, :-1"));
            hz.set(":-1, :-1", hz.slice(":-1, :-1").sub(curl.mul(0.7)));
        }
        return hz;
    }

    /** Incompressible flow in a lid-driven cavity, with Jacobi iterations for the pressure. */
    static Matrix simulateCavityFlow(Matrix initial) {
        var u = initial.copy();
        var v = initial.copy();
        var p = initial.copy();
        for (int step = 0; step < 100; step++) {
            var ux = differentiateX(u);
            var uy = differentiateY(u);
            var vx = differentiateX(v);
            var vy = differentiateY(v);
            var source = ux.add(vy)
                    .div(CAVITY_DT)
                    .sub(ux.square())
                    .sub(uy.mul(2).mul(vx))
                    .sub(vy.square());
            for (int iteration = 0; iteration < 20; iteration++) {
                p.set(
                        INTERIOR,
                        sumNeighbors(p).sub(source.mul(CAVITY_DX * CAVITY_DX)).div(4));
                p.set(":, -1", p.col(-2));
                p.set("0, :", p.row(1));
                p.set(":, 0", p.col(1));
                p.set("-1, :", 0);
            }
            var nextU = advanceVelocity(u, u, v, differentiateX(p));
            var nextV = advanceVelocity(v, u, v, differentiateY(p));
            u.set(INTERIOR, nextU);
            u.set("-1, :", 1);
            v.set(INTERIOR, nextV);
        }
        return u;
    }

    private static Matrix differentiateX(Matrix a) {
        return a.slice("1:-1, 2:").sub(a.slice("1:-1, :-2")).div(2 * CAVITY_DX);
    }

    private static Matrix differentiateY(Matrix a) {
        return a.slice("2:, 1:-1").sub(a.slice(":-2, 1:-1")).div(2 * CAVITY_DX);
    }

    private static Matrix sumNeighbors(Matrix a) {
        return a.slice("1:-1, 2:")
                .add(a.slice("1:-1, :-2"))
                .add(a.slice("2:, 1:-1"))
                .add(a.slice(":-2, 1:-1"));
    }

    private static Matrix advanceVelocity(Matrix a, Matrix u, Matrix v, Matrix pressureGradient) {
        var center = a.slice(INTERIOR);
        var advectionX = u.slice(INTERIOR).mul(center.sub(a.slice("1:-1, :-2")));
        var advectionY = v.slice(INTERIOR).mul(center.sub(a.slice(":-2, 1:-1")));
        var advection = advectionX.add(advectionY).div(CAVITY_DX);
        var diffusion = sumNeighbors(a).sub(center.mul(4)).mul(CAVITY_VISCOSITY / (CAVITY_DX * CAVITY_DX));
        return center.add(diffusion.sub(advection).sub(pressureGradient).mul(CAVITY_DT));
    }

    /** Heat diffusion by the alternating direction implicit method: tridiagonal solves, then a transpose. */
    static Matrix diffuseAdi(Matrix u) {
        long n = u.rows();
        for (int halfStep = 0; halfStep < 16; halfStep++) {
            var p = zeros(n - 2, n);
            var q = zeros(n - 2, n);
            q.set(":, 0", 1);
            for (long j = 1; j < n - 1; j++) {
                var row = u.row(j).t();
                var pivot = p.col(j - 1).mul(0.4).rsub(1.8);
                var rightSide = row.slice(":-2")
                        .add(row.slice("2:"))
                        .mul(0.4)
                        .add(row.slice("1:-1").mul(0.2));
                p.set(ALL, range(j, j + 1), pivot.rdiv(0.4));
                q.set(ALL, range(j, j + 1), rightSide.add(q.col(j - 1).mul(0.4)).div(pivot));
            }
            var v = ones(n, n);
            for (long j = n - 2; j > 0; j--) {
                var nextRow = v.row(j + 1).slice(":, 1:-1");
                v.set(
                        range(j, j + 1),
                        range(1, n - 1),
                        p.col(j).t().mul(nextRow).add(q.col(j).t()));
            }
            u = v.t();
        }
        return u;
    }

    static Matrix simulateLife(Matrix board) {
        for (int step = 0; step < 100; step++) {
            var vertical = board.add(board.roll(1, 0)).add(board.roll(-1, 0));
            var neighbors =
                    vertical.add(vertical.roll(0, 1)).add(vertical.roll(0, -1)).sub(board);
            board = neighbors.eq(3).or(board.eq(1).and(neighbors.eq(2))).to(DType.I32);
        }
        return board;
    }

    static Matrix renderMandelbrot(Matrix real, Matrix imaginary) {
        var x = zeros(imaginary.rows(), real.rows());
        var y = zeros(x.rows(), x.cols());
        var counts = zeros(x.rows(), x.cols(), DType.I32);
        for (int step = 0; step < 60; step++) {
            var bounded = x.mul(x).add(y.mul(y)).lt(4);
            var nextX = where(bounded, x.mul(x).sub(y.mul(y)).add(real.t()), x);
            y = where(bounded, x.mul(2).mul(y).add(imaginary), y);
            x = nextX;
            counts = counts.add(bounded);
        }
        return counts;
    }

    static Matrix simulateNbody(Matrix positions, Matrix masses) {
        var velocities = zeros(positions.rows(), 3);
        for (int step = 0; step < 60; step++) {
            var dx = positions.col(0).t().sub(positions.col(0));
            var dy = positions.col(1).t().sub(positions.col(1));
            var dz = positions.col(2).t().sub(positions.col(2));
            var weights =
                    dx.square().add(dy.square()).add(dz.square()).add(0.01).pow(-1.5);
            var accelerations = hstack(
                    dx.mul(weights).matmul(masses),
                    dy.mul(weights).matmul(masses),
                    dz.mul(weights).matmul(masses));
            velocities = velocities.add(accelerations.mul(0.001));
            positions = positions.add(velocities.mul(0.001));
        }
        return positions;
    }

    /** The competitive Lotka-Volterra equations, by the classical Runge-Kutta method. */
    static Matrix integrateRk4(Matrix x, Matrix rates, Matrix interactions) {
        UnaryOperator<Matrix> derivative = state -> state.mul(rates.sub(interactions.matmul(state)));
        double dt = 0.002;
        for (int step = 0; step < 3000; step++) {
            var k1 = derivative.apply(x);
            var k2 = derivative.apply(x.add(k1.mul(dt / 2)));
            var k3 = derivative.apply(x.add(k2.mul(dt / 2)));
            var k4 = derivative.apply(x.add(k3.mul(dt)));
            x = x.add(k1.add(k2.mul(2)).add(k3.mul(2)).add(k4).mul(dt / 6));
        }
        return x;
    }
}
