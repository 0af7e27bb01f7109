package dev.quadrille.runtime;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.LoopStep;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Profile;
import dev.quadrille.session.Stats;
import dev.quadrille.testing.Devices;
import dev.quadrille.testing.OnEveryDevice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CompiledLoopTest {
    @OnEveryDevice
    void forLoopPassesIndexAndUpdatesStatesTogether() {
        Matrix initial = row(1, 2);
        List<Matrix> result = forLoop(
                10,
                List.of(initial, row(0, 0), row(5, 5), row(9, 9), zeros(0, 3)),
                (i, s) -> List.of(s.get(1), s.get(0).add(i), s.get(2), s.get(0).add(i), s.get(4)));
        assertElements(vstack(result.get(0), result.get(1), result.get(2), result.get(3)), "21 22; 25 25; 5 5; 25 25");
        assertThat(result.get(4).shape()).containsExactly(0, 3);
        assertElements(initial, "1 2");
    }

    @OnEveryDevice
    void scanStacksFlattenedStatesAndReadsRowsAndColumns() {
        Matrix data = matrix("1 2; 3 4; 5 6").withRowNames("a", "b", "c");
        Matrix history = scan(
                3, zeros(2, 2), (i, s) -> s.add(data.row(i)).add(data.t().col(i).mul(10)));
        assertElements(history, "11 12 21 22; 44 46 64 66; 99 102 129 132");
    }

    @OnEveryDevice
    void whileLoopTestsConditionBeforeEachIteration() {
        for (long size : new long[] {1, 300_000}) {
            assertElements(
                    whileLoop(ones(size, 1), x -> x.max().lt(100), x -> x.mul(3))
                            .min(),
                    "243");
            assertElements(
                    whileLoop(full(size, 1, 100.0), x -> x.max().lt(100), x -> x.mul(3))
                            .min(),
                    "100");
        }
    }

    @OnEveryDevice
    void largeBodyRunsKernelByKernel() {
        Matrix ramp = arange(70_000).reshape(700, 100);
        List<Matrix> result = scan(
                70,
                List.of(ramp, ramp.neg()),
                (i, s) -> List.of(s.get(1).add(i), s.get(0).roll(1, 0)));
        List<Matrix> expected = iterate(
                range(0, 70),
                List.of(ramp, ramp.neg()),
                (i, s) -> List.of(s.get(1).add(i), s.get(0).roll(1, 0)));
        assertThat(result.get(0).row(-1).toVector()).isEqualTo(expected.get(0).toVector());
        assertThat(result.get(1).row(-1).toVector()).isEqualTo(expected.get(1).toVector());
    }

    @OnEveryDevice
    void smallBodyTakesFewLaunchesAndNewValuesCompileNothing() {
        Function<Integer, Matrix> run =
                count -> forLoop(count, row(1, 2, 3), (i, s) -> s.roll(0, 1).add(count));
        run.apply(3);
        Stats before = session().stats();
        assertElements(run.apply(3000), "9000001 9000002 9000003");
        assertThat(session().stats().compiles()).isEqualTo(before.compiles());
        assertThat(session().stats().launches() - before.launches()).isLessThan(5);
    }

    @Test
    void bodyIsTracedOnceForEachCall() {
        Matrix step = scalar(1);
        AtomicInteger traceCount = new AtomicInteger();
        LoopStep<Matrix> body = (i, s) -> {
            traceCount.incrementAndGet();
            return s.add(step);
        };
        assertElements(forLoop(100, scalar(0), body), "100");
        step.addInPlace(2);
        assertElements(forLoop(100, scalar(0), body), "300");
        assertThat(traceCount).hasValue(2);
    }

    @Test
    void zeroIterationsReturnInitialState() {
        assertElements(forLoop(0, row(1, 2), (i, s) -> s.add(1)), "1 2");
        assertThat(scan(0, row(1, 2), (i, s) -> s.add(1)).shape()).containsExactly(0, 2);
    }

    @Test
    void stateMayBeComplexOrHaveMoreDimensions() {
        Matrix cube = arange(8).reshape(2, 2, 2);
        List<Matrix> result = forLoop(
                2,
                List.of(cube, complex(row(1, 2), row(0, 1))),
                (i, s) -> List.of(s.get(0).permute(1, 2, 0).add(i), s.get(1).mul(complex(0, 2))));
        assertThat(result.get(0).shape()).containsExactly(2, 2, 2);
        assertElements(result.get(0).reshape(1, 8), "1 3 5 7 2 4 6 8");
        assertElements(hstack(result.get(1).real(), result.get(1).imag().add(0)), "-4 -8 0 -4");
        assertElements(scan(2, complex(1, 1), (i, z) -> z.mul(z)).abs(), "2; 4");
        assertElements(forLoop(2, zeros(2, 2), (i, s) -> s.add(cube.take(i, 0).reshape(2, 2))), "4 6; 8 10");
    }

    @Test
    void bodyMayCallFft() {
        assertElements(
                forLoop(2, row(1, 2, 3, 4), (i, x) -> ifft(fft(x).mul(2)).real())
                        .round(),
                "4 8 12 16");
    }

    @Test
    void bodyMayMultiplyBySparseMatrix() {
        var laplacian = sparseDiags(4, new long[] {-1, 0, 1}, -1, 2, -1);
        assertElements(forLoop(2, ones(4, 1), (i, x) -> laplacian.matmul(x)), "2; -1; -1; 2");
    }

    @Test
    void resultKeepsNames() {
        Matrix state = column(1, 2).withRowNames("x", "v");
        assertThat(forLoop(2, state, (i, s) -> s.add(1)).rowNames()).containsExactly("x", "v");
        assertThat(scan(2, state, (i, s) -> s.add(1)).columnNames()).containsExactly("x", "v");
    }

    @OnEveryDevice
    void randomCallsDifferInEachIterationAndFollowSeed() {
        seed(1);
        double[] first = scan(500, zeros(1, 2), (i, s) -> rand(1, 2)).toVector();
        seed(1);
        assertThat(scan(500, zeros(1, 2), (i, s) -> rand(1, 2)).toVector())
                .isEqualTo(first)
                .doesNotHaveDuplicates();
        assertThat(Arrays.stream(first).average().orElseThrow()).isBetween(0.45, 0.55);
    }

    @Test
    void nestedLoopsSeeBothIndices() {
        for (long innerCount : new long[] {4, 1000}) {
            Matrix total =
                    forLoop(5, scalar(0), (i, outer) -> forLoop(innerCount, outer, (j, inner) -> inner.add(i.mul(j))));
            assertThat(total.item()).isEqualTo(5.0 * innerCount * (innerCount - 1));
        }
        assertElements(scan(4, scalar(1), (i, s) -> whileLoop(scalar(1), x -> x.le(s), x -> x.mul(3))), "3; 9; 27; 81");
        assertElements(
                forLoop(2, scalar(1), (i, s) -> scan(3, s, (j, x) -> x.mul(2)).sum()), "196");
        assertThat(scan(
                                3,
                                zeros(1, 3),
                                (i, s) ->
                                        scan(3, s.col(0), (j, x) -> rand(1, 1)).t())
                        .toVector())
                .doesNotHaveDuplicates();
    }

    @Test
    void bodyMayUseSeveralDevices() {
        Devices.requireDevice("opencl");
        Matrix remote = row(1, 2).on("opencl");
        assertElements(scan(3, zeros(1, 2).on("cpu"), (i, s) -> remote.add(s)), "1 2; 2 4; 3 6");
    }

    @Test
    void bodyMayWriteToItsOwnMatrices() {
        Matrix result = forLoop(3, zeros(1, 20), (i, s) -> {
            Matrix scratch = ones(1, 20).eval();
            scratch.set(0, 1, s.col(1).add(2));
            s.set(0, 0, 7.0);
            return s.addInPlace(scratch);
        });
        assertElements(result.slice(":, :3"), "8 14 3");
    }

    @Test
    void longBodyIsNotEvaluatedWhileTracing() {
        assertElements(forLoop(2, row(0, 1), (i, s) -> iterate(range(0, 700), s, (k, x) -> x.add(1))), "1400 1401");
    }

    @Test
    void resultsSurviveScopeAndProfile() {
        Matrix result = scope(() -> forLoop(3, row(1, 2), (i, s) -> s.mul(2)));
        Profile profile = profile(() -> forLoop(40, result, (i, s) -> s.add(1)));
        assertElements(result, "8 16");
        assertThat(profile.rows()).extracting(Profile.Row::calls).contains(40L);
    }

    @OnEveryDevice
    void failedGuardThrowsFromLoopCall() {
        Matrix data = matrix("1 2; 3 4");
        assertFails(ErrorCode.BAD_INDEX, () -> forLoop(1L << 50, zeros(1, 2), (i, s) -> s.add(data.row(i))), "row");
    }

    @Test
    void readingSymbolicValueThrowsAndPointsToIterate() {
        List<Matrix> leaked = new ArrayList<>();
        assertFails(
                ErrorCode.UNSUPPORTED,
                () -> forLoop(2, scalar(1), (i, s) -> s.add(s.mul(2).item())),
                "forLoop",
                "iterate");
        assertFails(ErrorCode.UNSUPPORTED, () -> scan(2, scalar(1), (i, s) -> s.add(i.item())), "scan", "iterate");
        assertFails(ErrorCode.UNSUPPORTED, () -> forLoop(2, eye(3), (i, s) -> svd(s).u()), "iterate");
        forLoop(2, scalar(1), (i, s) -> {
            leaked.add(s);
            return s.add(row(1, 2).sum().item());
        });
        assertFails(ErrorCode.UNSUPPORTED, () -> leaked.getFirst().item(), "no value outside");
        assertFails(
                ErrorCode.UNSUPPORTED,
                () -> forLoop(1, scalar(1), (i, s) -> s.add(leaked.getFirst())),
                "no value outside");
    }

    @Test
    void writeToOuterMatrixThrowsAndChangesNothing() {
        Matrix outer = row(1, 2);
        assertFails(
                ErrorCode.UNSUPPORTED, () -> forLoop(2, row(0, 0), (i, s) -> outer.addInPlace(s)), "created outside");
        assertFails(
                ErrorCode.UNSUPPORTED, () -> forLoop(2, row(0, 0), (i, s) -> outer.set(0, 0, 5.0)), "created outside");
        assertElements(outer.addInPlace(1), "2 3");
    }

    @Test
    void invalidArgumentsAndResultsAreRejected() {
        Matrix state = zeros(1, 2, DType.F32);
        assertFails(ErrorCode.BAD_ARGUMENT, () -> forLoop(-1, state, (i, s) -> s), "count", "-1");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> forLoop(1, List.<Matrix>of(), (i, s) -> s), "at least one");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> forLoop(1, state, (i, s) -> s.t()), "1 x 2", "2 x 1");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> forLoop(1, state, (i, s) -> s.add(i)), "F32", "F64");
        assertFails(
                ErrorCode.SHAPE_MISMATCH,
                () -> scan(1, List.of(state, state), (i, s) -> s.subList(0, 1)),
                "returned 1");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> whileLoop(state, s -> s.lt(1), s -> s), "any()");
        assertFails(ErrorCode.BAD_INDEX, () -> state.row(row(0, 0)), "1 x 1");
        assertFails(ErrorCode.OUT_OF_MEMORY, () -> scan(1L << 45, state, (i, s) -> s));
    }

    @OnEveryDevice
    void infiniteLoopIsInterruptible() {
        for (long size : new long[] {1, 300_000}) {
            Matrix state = ones(size, 1).eval();
            Thread caller = Thread.currentThread();
            long launchCount = session().counters().launches() + 10;
            Thread.ofPlatform().daemon().start(() -> {
                while (session().counters().launches() < launchCount) {
                    LockSupport.parkNanos(1_000_000);
                }
                caller.interrupt();
            });
            assertFails(
                    ErrorCode.INTERRUPTED, () -> whileLoop(state, x -> x.max().gt(0), x -> x.mul(3)));
            assertElements(state.max(), "1");
        }
    }
}
