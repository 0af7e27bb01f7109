package dev.quadrille.device.cpu.codegen;

import dev.quadrille.device.PageSolver.Routine;
import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.graph.DType;

/**
 * Runs {@code routine} on a range of pages of any order, {@code lanes} at a time. The constants are its argument indices.
 *
 * @see dev.quadrille.device.PageSolver
 */
public record PageSolverSpec(Routine routine, DType type, int lanes) implements FunctionSpec {
    public static final int FIRST_PAGE = 0;
    public static final int END_PAGE = 1;
    public static final int ORDER = 2;

    /** The result of {@link #getWidth}. */
    public static final int WIDTH = 3;

    public static final int TOLERANCE = 4;

    /** The address of {@code ORDER x WIDTH} vectors of {@code F64}. */
    public static final int SCRATCH = 5;

    /** The address of an {@code I64} that is set to 1 if a page is irregular. */
    public static final int IRREGULAR_FLAG = 6;

    /** From here on, the address and the page stride of each operand and result. */
    public static final int ARRAYS = 7;

    /** The number of pseudo-random right-hand sides whose solutions bound the norm of the inverse from below. */
    static final int PROBE_COUNT = 2;

    /** The number of columns of the matrix with those that are eliminated beside it. */
    public int getWidth(int order, int sideCount) {
        return switch (routine) {
            case SOLVE -> order + sideCount + PROBE_COUNT;
            case INVERSE -> 2 * order + PROBE_COUNT;
            // The last column holds the row indices, or the scales of the rows.
            case LU, DETERMINANT, LOG_DETERMINANT -> order + 1;
            case CHOLESKY -> order;
        };
    }

    @Override
    public String emit(Target target) {
        return ModuleBuilder.build(
                target,
                (function, arguments) -> function.forEach(
                        function.loadIndex(arguments, FIRST_PAGE),
                        function.loadIndex(arguments, END_PAGE),
                        lanes,
                        page -> new PageSolverEmitter(routine, new PageVectors(this, function, arguments, page))
                                .emit()));
    }
}
