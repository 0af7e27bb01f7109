package dev.quadrille.linalg;

import dev.quadrille.device.Device;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Session;

/**
 * The operations that a device's solver library can run instead of LAPACK.
 *
 * <p>Operand shapes are already checked and their types promoted. An implementation rejects non-finite, singular,
 * asymmetric or indefinite input, and records each result as a call on the problem's operands.
 */
interface SolverBackend {
    /** Selects the device's solvers if it has any and the problem is large enough, otherwise the host's. */
    static SolverBackend select(LinalgProblem problem) {
        if (problem.cursor() != null || !DeviceSolvers.isProfitable(problem)) {
            return HostSolvers.INSTANCE;
        }
        return Session.current()
                .routines(problem.matrix().device(), Device::factorizer)
                .<SolverBackend>map(routines -> new DeviceSolvers(routines, HostSolvers.INSTANCE))
                .orElse(HostSolvers.INSTANCE);
    }

    Matrix solve(LinalgProblem problem);

    Lu lu(LinalgProblem problem);

    Cholesky cholesky(LinalgProblem problem);

    Qr qr(LinalgProblem problem);

    Svd svd(LinalgProblem problem);

    Eigh eigh(LinalgProblem problem);
}
