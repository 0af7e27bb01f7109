package dev.quadrille.device.cpu.kernels;

import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.compiler.ir.Stage;
import dev.quadrille.compiler.trace.SizeTable;
import dev.quadrille.device.cpu.codegen.LoopArguments;
import java.util.List;

/**
 * Lets the recorded calls of a plan run with other sizes of the same classes. Within those classes, {@link LoopLayout}
 * and {@link LoopNestPlan} make the same choices, so a result has the bits that a new plan would give.
 */
final class SizeArguments {
    /** A size is less than twice any other of its class, so a buffer grows by less than this factor. */
    static final int MAX_GROWTH = 4;

    /** A smaller loop nest is one block of one chunk, fused or not. */
    private static final long MAX_ELEMENTS = Partition.MIN_CHUNK_ELEMENTS / 2 - 1;

    /** Each size up to this is a class. Above it, a class ends at each power of two. */
    private static final long MAX_EXACT_SIZE = 4;

    private final int sizeCount;
    private final int[] rowNumbers;
    private final int[] columnNumbers;

    /** The sizes of the latest run, followed by the element count of each loop nest. */
    private final long[] current;

    private final long[] minimums;
    private final long[] maximums;

    /** Adds the relocations to {@code calls}, which has one call for each of the resizable {@code stages}. */
    SizeArguments(List<Stage> stages, RecordedCall[] calls, SizeTable sizes) {
        sizeCount = sizes.getCount();
        rowNumbers = new int[calls.length];
        columnNumbers = new int[calls.length];
        current = new long[sizeCount + calls.length];
        minimums = new long[current.length];
        maximums = new long[current.length];
        for (int number = 0; number < sizeCount; number++) {
            setSizeClass(number, sizes.get(number));
        }
        for (int index = 0; index < calls.length; index++) {
            LoopNest nest = (LoopNest) stages.get(index);
            rowNumbers[index] = sizes.indexOf(nest.rows());
            columnNumbers[index] = sizes.indexOf(nest.cols());
            setElementCountClass(sizeCount + index, nest.elementCount());
            addRelocations(nest, calls[index], sizes, sizeCount + index);
        }
    }

    /** Whether each of {@code stages} has arguments that are only sizes, and no table or tile that depends on them. */
    static boolean areResizable(List<Stage> stages) {
        for (Stage stage : stages) {
            if (!(stage instanceof LoopNest nest) || nest.elementCount() > MAX_ELEMENTS) {
                return false;
            }
            LoopLayout layout = LoopLayout.choose(nest);
            if (layout == LoopLayout.PACKED || LoopNestPlan.stagesTransposes(nest, layout)) {
                return false;
            }
        }
        return true;
    }

    boolean supports(SizeTable sizes) {
        for (int number = SizeTable.FIXED_COUNT; number < sizeCount; number++) {
            if (sizes.get(number) < minimums[number] || sizes.get(number) > maximums[number]) {
                return false;
            }
        }
        for (int index = 0; index < rowNumbers.length; index++) {
            long elementCount = sizes.get(rowNumbers[index]) * sizes.get(columnNumbers[index]);
            if (elementCount < minimums[sizeCount + index] || elementCount > maximums[sizeCount + index]) {
                return false;
            }
        }
        return true;
    }

    /** Writes {@code sizes}, which are supported, to the arguments of {@code calls}. */
    void update(RecordedCall[] calls, SizeTable sizes) {
        boolean hasChanged = false;
        for (int number = 0; number < sizeCount; number++) {
            hasChanged |= current[number] != sizes.get(number);
            current[number] = sizes.get(number);
        }
        for (int index = 0; hasChanged && index < calls.length; index++) {
            current[sizeCount + index] = current[rowNumbers[index]] * current[columnNumbers[index]];
            calls[index].setSizes(current);
        }
    }

    private void setSizeClass(int number, long size) {
        long power = Long.highestOneBit(size);
        boolean isExact = size <= MAX_EXACT_SIZE;
        minimums[number] = isExact ? size : Math.max(power, MAX_EXACT_SIZE + 1);
        maximums[number] = isExact ? size : 2 * power - 1;
    }

    private void setElementCountClass(int number, long elementCount) {
        boolean isScalar = elementCount <= LoopNestPlan.MAX_SCALAR_ELEMENTS;
        minimums[number] = isScalar ? 1 : LoopNestPlan.MAX_SCALAR_ELEMENTS + 1;
        maximums[number] = isScalar ? LoopNestPlan.MAX_SCALAR_ELEMENTS : MAX_ELEMENTS;
    }

    private static void addRelocations(LoopNest nest, RecordedCall call, SizeTable sizes, int elementCountNumber) {
        if (LoopLayout.choose(nest) == LoopLayout.FLAT) {
            call.addSizeRelocation(LoopArguments.COLUMN_END, elementCountNumber);
            call.addSizeRelocation(LoopArguments.INTERIOR_END, elementCountNumber);
        } else {
            relocate(call, sizes, LoopArguments.ROW_END, LoopArguments.COLUMN_END, LoopArguments.INTERIOR_END);
        }
        int inputCount = nest.inputs().size();
        for (int operand = 0; operand < inputCount + nest.sinks().size(); operand++) {
            Object access = operand < inputCount
                    ? nest.inputs().get(operand)
                    : nest.sinks().get(operand - inputCount);
            if (access instanceof LoopInput.Load || access instanceof LoopInput.Index || access instanceof Sink.Store) {
                int block = LoopArguments.getBlock(operand);
                relocate(call, sizes, block + LoopArguments.ROW_STRIDE, block + LoopArguments.COLUMN_STRIDE);
            }
        }
    }

    private static void relocate(RecordedCall call, SizeTable sizes, int... argumentIndices) {
        for (int index : argumentIndices) {
            int number = sizes.indexOf(call.getArgument(index));
            if (number < 0) {
                throw new IllegalStateException("argument " + index + " of a resizable call is not in its size table");
            }
            if (number >= SizeTable.FIXED_COUNT) {
                call.addSizeRelocation(index, number);
            }
        }
    }
}
