package dev.quadrille.linalg;

import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.linalg.LinalgFixtures.assertClose;
import static dev.quadrille.linalg.LinalgFixtures.assertOrthonormalColumns;
import static dev.quadrille.linalg.LinalgFixtures.createPositiveDefinite;
import static dev.quadrille.linalg.LinalgFixtures.createRandom;
import static dev.quadrille.linalg.LinalgFixtures.multiplyReference;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.quadrille.Workbench;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Range;
import dev.quadrille.runtime.DeviceRoutines;
import dev.quadrille.session.Session;
import dev.quadrille.testing.Devices;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares the device solvers with the host's: with cuSOLVER on a GPU, and with a LAPACK implementation on cpu. */
class DeviceSolversTest {
    private static final List<DType> TYPES = List.of(DType.F32, DType.F64);
    private static final int[][] SHAPES = {{1, 1}, {40, 40}, {45, 7}, {7, 45}};
    private static final SolverBackend HOST = HostSolvers.INSTANCE;
    private static final SolverBackend FAILING_HOST = (SolverBackend) Proxy.newProxyInstance(
            SolverBackend.class.getClassLoader(), new Class<?>[] {SolverBackend.class}, (_, method, _) -> {
                throw new AssertionError(method.getName() + " fell back to the host");
            });

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "cuda"})
    void solveMatchesHostForBadlyScaledMatrix(String device) {
        runForEachType(device, FAILING_HOST, (solvers, type) -> {
            Matrix scales = createRandom(40, 1, 5).mul(8).exp();
            Matrix a = createRandom(40, 40, 1)
                    .mul(scales)
                    .mul(scales.flip(0).t().sqrt())
                    .to(type);
            LinalgProblem problem = LinalgProblem.of(
                    LinalgRoutine.SOLVE, a, createRandom(40, 3, 2).mul(scales).to(type));
            Matrix solution = solvers.solve(problem);
            assertClose(solution, HOST.solve(problem), 50 * getTolerance(type));
            assertThat(peekNode(solution).definition())
                    .isEqualTo(new Node.Definition(new Operation.LibraryCall(LinalgRoutine.SOLVE), problem.operands()));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "cuda"})
    void illConditionedF32SystemIsSolvedInF64(String device) {
        runForEachType(device, FAILING_HOST, (solvers, type) -> {
            Matrix a = Workbench.eye(64);
            a.set(Range.of(0, 2, 1), Range.of(0, 2, 1), matrix("1 1; 1 1.00000023841857910"));
            LinalgProblem problem = LinalgProblem.of(
                    LinalgRoutine.SOLVE, a.to(type), a.sum(1).sub(a.col(0)).to(type));
            assertClose(solvers.solve(problem), HOST.solve(problem), 1e-6);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "cuda"})
    void luAndQrMatchHost(String device) {
        runForEachType(device, FAILING_HOST, (solvers, type) -> {
            for (int[] shape : SHAPES) {
                LinalgProblem problem = LinalgProblem.of(
                        LinalgRoutine.LU,
                        createRandom(shape[0], shape[1], 1)
                                .mul(createRandom(1, shape[1], 2).mul(9).exp())
                                .to(type));
                Lu lu = solvers.lu(problem);
                Qr qr = solvers.qr(problem);
                assertFactorsClose(lu, HOST.lu(problem), type);
                assertFactorsClose(qr, HOST.qr(problem), type);
                assertConditionClose(lu.condition(), HOST.lu(problem).condition());
                assertConditionClose(qr.condition(), HOST.qr(problem).condition());
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "cuda"})
    void choleskyAndEighMatchHost(String device) {
        runForEachType(device, FAILING_HOST, (solvers, type) -> {
            Matrix a = createPositiveDefinite(40, 1).to(type);
            LinalgProblem problem = LinalgProblem.of(LinalgRoutine.LU, a);
            Cholesky cholesky = solvers.cholesky(problem);
            assertFactorsClose(cholesky, HOST.cholesky(problem), type);
            assertConditionClose(cholesky.condition(), HOST.cholesky(problem).condition());
            Eigh eigh = solvers.eigh(problem);
            assertClose(eigh.values(), HOST.eigh(problem).values(), getTolerance(type));
            assertClose(
                    multiplyReference(a, eigh.vectors()),
                    eigh.vectors().mul(eigh.values().t()),
                    getTolerance(type));
            assertOrthonormalColumns(eigh.vectors(), getTolerance(type));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "cuda"})
    void svdIsThinAndReconstructsMatrix(String device) {
        runForEachType(device, FAILING_HOST, (solvers, type) -> {
            for (int[] shape : SHAPES) {
                Matrix a = createRandom(shape[0], shape[1], 1).to(type);
                LinalgProblem problem = LinalgProblem.of(LinalgRoutine.SVD, a);
                Svd svd = solvers.svd(problem);
                assertClose(svd.s(), HOST.svd(problem).s(), getTolerance(type));
                assertClose(multiplyReference(svd.u().mul(svd.s().t()), svd.vt()), a, getTolerance(type));
                assertOrthonormalColumns(svd.u(), getTolerance(type));
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "cuda"})
    void errorsMatchHost(String device) {
        runForEachType(device, HOST, (solvers, type) -> {
            Matrix rightHandSide = Workbench.ones(3, 1).to(type);
            Matrix infinite = matrix("2 1 0; 1 2 0; 0 0 1").div(matrix("1 1 0")).to(type);
            Matrix singular = matrix("1 2 3; 4 5 6; 7 8 9").to(type);
            Matrix indefinite = matrix("1 2 0; 2 1 0; 0 0 1").to(type);
            List<Consumer<SolverBackend>> calls = List.of(
                    backend -> backend.solve(LinalgProblem.of(LinalgRoutine.SOLVE, singular, rightHandSide)),
                    backend -> backend.solve(LinalgProblem.of(LinalgRoutine.SOLVE, infinite, rightHandSide)),
                    backend -> backend.solve(LinalgProblem.of(LinalgRoutine.SOLVE, indefinite, rightHandSide.div(0))),
                    backend -> backend.lu(LinalgProblem.of(LinalgRoutine.LU, infinite)),
                    backend -> backend.lu(LinalgProblem.of(LinalgRoutine.LU, singular))
                            .solve(rightHandSide),
                    backend -> backend.qr(LinalgProblem.of(LinalgRoutine.QR, infinite)),
                    backend -> backend.svd(LinalgProblem.of(LinalgRoutine.SVD, infinite)),
                    backend -> backend.eigh(LinalgProblem.of(LinalgRoutine.EIGH, singular)),
                    backend -> backend.cholesky(LinalgProblem.of(LinalgRoutine.CHOLESKY, singular)),
                    backend -> backend.cholesky(LinalgProblem.of(LinalgRoutine.CHOLESKY, indefinite)));
            for (Consumer<SolverBackend> call : calls) {
                assertThatThrownBy(() -> call.accept(solvers))
                        .isInstanceOf(QuadrilleException.class)
                        .extracting(DeviceSolversTest::getMessageWithoutEstimate)
                        .isEqualTo(getMessageWithoutEstimate(catchThrowable(() -> call.accept(HOST))));
            }
        });
    }

    @Test
    void largeProblemsOnCudaUseCusolver() {
        Devices.runOn("cuda", () -> {
            Matrix a = createRandom(600, 600, 1);
            assertThat(SolverBackend.select(LinalgProblem.of(LinalgRoutine.LU, a)))
                    .isInstanceOf(DeviceSolvers.class);
            assertThat(SolverBackend.select(LinalgProblem.of(LinalgRoutine.LU, a.head(9))))
                    .isSameAs(HOST);
            assertClose(Workbench.solve(a, a.sum(1)), Workbench.ones(600, 1), 1e-9);
        });
    }

    private static void runForEachType(String device, SolverBackend host, BiConsumer<SolverBackend, DType> test) {
        Devices.runOn(device, () -> {
            DeviceRoutines routines = Session.current()
                    .routines(
                            Session.current().device(),
                            startedDevice -> device.equals("cpu")
                                    ? Optional.of(new LapackFactorizer())
                                    : startedDevice.factorizer())
                    .orElseThrow();
            TYPES.forEach(type -> test.accept(new DeviceSolvers(routines, host), type));
        });
    }

    private static void assertFactorsClose(Factorization actual, Factorization expected, DType type) {
        for (int index = 0; index < expected.parts().size(); index++) {
            Matrix part = actual.parts().get(index).getValue();
            Matrix expectedPart = expected.parts().get(index).getValue();
            assertThat(part.dtype()).isEqualTo(expectedPart.dtype());
            assertClose(part, expectedPart, getTolerance(type));
        }
    }

    private static void assertConditionClose(double condition, double hostCondition) {
        assertThat(condition).isBetween(hostCondition / 6, hostCondition * 2);
    }

    private static String getMessageWithoutEstimate(Throwable error) {
        return error.getMessage().replaceAll(" to the precision.*\\)", "");
    }

    private static double getTolerance(DType type) {
        return 200 * Conditioning.getEpsilon(type);
    }
}
