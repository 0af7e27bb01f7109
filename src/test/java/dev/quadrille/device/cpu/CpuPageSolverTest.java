package dev.quadrille.device.cpu;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.device.PageSolver;
import dev.quadrille.device.PageSolver.Routine;
import dev.quadrille.device.PageSolver.StridedPages;
import dev.quadrille.graph.DType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CpuPageSolverTest {
    @ParameterizedTest
    @EnumSource
    void partialVectorIsSolvedWithPivotingOfEachPage(InstructionSet instructionSet) {
        PageSolver solver = instructionSet.createDevice().findPageSolver().orElseThrow();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment matrices = arena.allocateFrom(JAVA_DOUBLE, 0, 2, 4, 0, 2, 0, 0, 4, 1, 1, 2, 4);
            MemorySegment solutions = arena.allocateFrom(JAVA_DOUBLE, -1, -1, -1, -1, -1, -1, -1);
            PageSolver.Batch batch = new PageSolver.Batch(Routine.SOLVE, DType.F64, 3, 2, 1, 0);
            StridedPages[] arrays = {
                new StridedPages(matrices.address(), 4),
                new StridedPages(arena.allocateFrom(JAVA_DOUBLE, 2, 8).address(), 0),
                new StridedPages(solutions.address(), 2),
                new StridedPages(arena.allocate(JAVA_DOUBLE, 3).address(), 1)
            };

            assertThat(solver.trySolve(batch, arrays)).isTrue();
            assertThat(solutions.toArray(JAVA_DOUBLE))
                    .containsExactly(new double[] {2, 1, 1, 2, 0, 2, -1}, within(1e-15));

            matrices.setAtIndex(JAVA_DOUBLE, 11, 2);
            assertThat(solver.trySolve(batch, arrays)).isFalse();
        }
    }
}
