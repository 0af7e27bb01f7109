import static dev.quadrille.Workbench.*;

import dev.quadrille.matrix.Matrix;

/** Programs on volumes, batches and complex numbers. tensors.py has the same programs. */
final class Tensors {
    private static final String INTERIOR = "1:-1, 1:-1, 1:-1";

    private Tensors() {}

    /** Explicit steps of the heat equation, with fixed boundary values. */
    static Matrix diffuseVolume(Matrix initial) {
        var u = initial.copy();
        for (int step = 0; step < 20; step++) {
            var neighbors = u.slice("2:, 1:-1, 1:-1")
                    .add(u.slice(":-2, 1:-1, 1:-1"))
                    .add(u.slice("1:-1, 2:, 1:-1"))
                    .add(u.slice("1:-1, :-2, 1:-1"))
                    .add(u.slice("1:-1, 1:-1, 2:"))
                    .add(u.slice("1:-1, 1:-1, :-2"));
            u.set(INTERIOR, u.slice(INTERIOR).mul(0.25).add(neighbors.mul(0.125)));
        }
        return u;
    }

    /** Fourth-order diffusion along the first two axes, with limited fluxes, as in weather models. */
    static Matrix diffuseHorizontally(Matrix field, Matrix coefficient) {
        var laplacian = field.slice("1:-1, 1:-1")
                .mul(4)
                .sub(field.slice("2:, 1:-1")
                        .add(field.slice(":-2, 1:-1"))
                        .add(field.slice("1:-1, 2:"))
                        .add(field.slice("1:-1, :-2")));
        var xFlux = limitFlux(
                laplacian.slice("1:, 1:-1").sub(laplacian.slice(":-1, 1:-1")),
                field.slice("2:-1, 2:-2").sub(field.slice("1:-2, 2:-2")));
        var yFlux = limitFlux(
                laplacian.slice("1:-1, 1:").sub(laplacian.slice("1:-1, :-1")),
                field.slice("2:-2, 2:-1").sub(field.slice("2:-2, 1:-2")));
        var divergence = xFlux.slice("1:")
                .sub(xFlux.slice(":-1"))
                .add(yFlux.slice(":, 1:").sub(yFlux.slice(":, :-1")));
        return field.slice("2:-2, 2:-2").sub(coefficient.mul(divergence));
    }

    /** Self-attention of batch x tokens x features, with eight heads. */
    static Matrix computeMultiHeadAttention(Matrix x, Matrix weights) {
        long batchSize = x.shape()[0];
        var heads = x.matmul(weights).reshape(batchSize, x.rows(), 3, 8, -1).permute(2, 0, 3, 1, 4);
        var scores = heads.slice("0").matmul(heads.slice("1").t()).div(Math.sqrt(heads.cols()));
        return scores.softmax(-1).matmul(heads.slice("2")).permute(0, 2, 1, 3).reshape(x.shape());
    }

    /** Repeated products and solves of a batch of 3 x 3 matrices. */
    static Matrix solveBatch(Matrix a, Matrix b) {
        var x = b;
        for (int step = 0; step < 10; step++) {
            x = solve(a, x.matmul(a).add(b));
        }
        return x;
    }

    /** The escape time of each point of a grid. */
    static Matrix renderComplexMandelbrot(Matrix x, Matrix y) {
        var c = complex(x.t(), y);
        var z = c;
        var counts = zeros(c.rows(), c.cols());
        for (int step = 0; step < 100; step++) {
            var isBounded = z.abs().lt(2);
            counts = counts.add(isBounded);
            z = where(isBounded, z.mul(z).add(c), z);
        }
        return counts;
    }

    /** Split-step Fourier integration of the nonlinear Schrodinger equation on a periodic square. */
    static Matrix integrateSchrodinger(Matrix initial) {
        var squares = fftfreq(initial.rows()).square();
        var propagator = squares.add(squares.t()).mul(complex(0, -1)).exp();
        var psi = initial;
        for (int step = 0; step < 20; step++) {
            psi = ifft2(fft2(psi).mul(propagator));
            psi = psi.mul(psi.abs().square().mul(complex(0, 0.01)).exp());
        }
        return psi.abs();
    }

    private static Matrix limitFlux(Matrix flux, Matrix difference) {
        return where(flux.mul(difference).gt(0), 0.0, flux);
    }
}
