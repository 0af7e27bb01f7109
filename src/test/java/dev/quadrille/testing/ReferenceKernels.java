package dev.quadrille.testing;

import dev.quadrille.compiler.ir.Instruction;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.compiler.ir.SparseMatmul;
import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Primitive;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Interprets kernels element by element. Sums are uncompensated, so tests must use values whose sums are exact. */
record ReferenceKernels(Map<Integer, long[]> buffers, long[] scalars) {
    void run(Kernel kernel) {
        switch (kernel) {
            case Kernel.Fused fused ->
                Stream.concat(fused.stages().stream(), fused.epilogue().stream())
                        .forEach(stage -> {
                            switch (stage) {
                                case LoopNest loopNest -> run(loopNest);
                                case Matmul product -> run(product);
                                case SparseMatmul _ ->
                                    throw new AssertionError("sparse products are compared with dense ones");
                            }
                        });
            case Kernel.Scan scan -> scan(scan);
            case Kernel.Sort sort -> sort(sort);
            case Kernel.Scatter scatter -> scatter(scatter);
        }
    }

    private void run(LoopNest loopNest) {
        for (long row = 0; row < loopNest.rows(); row++) {
            for (long col = 0; col < loopNest.cols(); col++) {
                long[] values = evaluate(loopNest, row, col);
                for (int index = 0; index < loopNest.sinks().size(); index++) {
                    long value = values[loopNest.body().results().get(index)];
                    long[] target = buffers.get(loopNest.sinks().get(index).buffer());
                    switch (loopNest.sinks().get(index)) {
                        case Sink.Store store -> target[(int) store.indexMap().indexAt(row, col)] = value;
                        case Sink.Reduce reduce -> {
                            long columnIndex = reduce.axes() == ReductionAxes.EACH_COLUMN ? col : 0;
                            int flatIndex = (int) (reduce.axes() == ReductionAxes.EACH_ROW ? row : columnIndex);
                            target[flatIndex] = row + col == flatIndex
                                    ? value
                                    : combine(reduce.reduction(), reduce.type(), target[flatIndex], value);
                        }
                    }
                }
            }
        }
    }

    private long[] evaluate(LoopNest loopNest, long row, long col) {
        List<Instruction> instructions = loopNest.body().instructions();
        long[] values = new long[instructions.size()];
        for (int instructionIndex = 0; instructionIndex < values.length; instructionIndex++) {
            values[instructionIndex] = switch (instructions.get(instructionIndex)) {
                case Instruction.Literal literal -> literal.bits();
                case Instruction.Lookup lookup ->
                    buffers.get(((LoopInput.Table) loopNest.inputs().get(lookup.table())).buffer())[
                            (int) values[lookup.indexOperand()]];
                case Instruction.Apply apply ->
                    ReferencePrimitives.apply(
                            apply.primitive(),
                            apply.type(),
                            instructions.get(apply.operands().getFirst()).type(),
                            apply.operands().stream()
                                    .mapToLong(operand -> values[operand])
                                    .toArray());
                case Instruction.Argument argument ->
                    switch (loopNest.inputs().get(argument.index())) {
                        case LoopInput.Load load ->
                            buffers.get(load.buffer())[(int) load.indexMap().indexAt(row, col)];
                        case LoopInput.Index indexInput -> indexInput.indexMap().indexAt(row, col);
                        case LoopInput.Scalar scalar -> scalars[scalar.slot()];
                        case LoopInput.Constant constant -> constant.bits();
                        case LoopInput.Table table -> throw new IllegalArgumentException(table + " is not a value");
                    };
            };
        }
        return values;
    }

    private void run(Matmul product) {
        DType type = product.type();
        for (int flatIndex = 0; flatIndex < product.rows() * product.cols(); flatIndex++) {
            long sum = 0;
            long firstRightRow = flatIndex / product.cols() / product.getPageRows() * product.innerSize();
            for (long inner = 0; inner < product.innerSize(); inner++) {
                long left = readOperand(product.left(), flatIndex / product.cols(), inner);
                long right = readOperand(product.right(), firstRightRow + inner, flatIndex % product.cols());
                sum += (long) (type.toDouble(left) * type.toDouble(right));
            }
            buffers.get(product.result())[flatIndex] = type.bitsOf(sum);
        }
    }

    private long readOperand(Matmul.GemmOperand factor, long row, long col) {
        long flatIndex =
                factor.transposed() ? col * factor.leadingDimension() + row : row * factor.leadingDimension() + col;
        return buffers.get(factor.buffer())[(int) (factor.offset() + flatIndex)];
    }

    private void scan(Kernel.Scan scan) {
        long[] source = buffers.get(scan.source());
        long[] result = buffers.get(scan.result());
        int stride = scan.axis() == Axis.AXIS_0 ? (int) scan.cols() : 1;
        for (int flatIndex = 0; flatIndex < result.length; flatIndex++) {
            boolean isFirst = scan.axis() == Axis.AXIS_0 ? flatIndex < stride : flatIndex % scan.cols() == 0;
            result[flatIndex] = isFirst
                    ? source[flatIndex]
                    : combine(scan.reduction(), scan.type(), result[flatIndex - stride], source[flatIndex]);
        }
    }

    private void sort(Kernel.Sort sort) {
        long[] keys = buffers.get(sort.source());
        int cols = (int) sort.cols();
        long[] sorted = IntStream.range(0, keys.length)
                .boxed()
                .sorted(Comparator.<Integer>comparingInt(flatIndex -> flatIndex / cols)
                        .thenComparingLong(flatIndex -> keys[flatIndex]))
                .mapToLong(flatIndex -> sort.isArgsort() ? flatIndex % cols : keys[flatIndex])
                .toArray();
        buffers.put(sort.result(), sorted);
    }

    private void scatter(Kernel.Scatter scatter) {
        long[] result = buffers.get(scatter.result());
        long[] values = buffers.get(scatter.values());
        Arrays.fill(result, 0);
        for (int flatIndex = 0; flatIndex < values.length; flatIndex++) {
            long row = buffers.get(scatter.indices())[(int) (flatIndex / scatter.cols())];
            if (row >= 0 && row < scatter.resultRows()) {
                int targetIndex = (int) (row * scatter.cols() + flatIndex % scatter.cols());
                result[targetIndex] = scatter.distinct()
                        ? values[flatIndex]
                        : combine(Reduction.SUM, scatter.type(), result[targetIndex], values[flatIndex]);
            }
        }
    }

    private static long combine(Reduction reduction, DType type, long total, long value) {
        Primitive primitive = switch (reduction) {
            case SUM, DOT -> Primitive.ADD;
            case PRODUCT -> Primitive.MULTIPLY;
            case MIN -> Primitive.MIN;
            case MAX -> Primitive.MAX;
            case ARGMIN, ARGMAX -> throw new IllegalArgumentException(reduction + " is not a binary operation");
        };
        return ReferencePrimitives.apply(primitive, type, type, new long[] {total, value});
    }
}
