package dev.quadrille.device.cpu.codegen;

import static dev.quadrille.device.cpu.codegen.UnrolledBuffers.createRange;
import static dev.quadrille.device.cpu.codegen.UnrolledBuffers.unpack;

import dev.quadrille.compiler.ir.Accumulator;
import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.Instruction;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.device.cpu.codegen.UnrolledBuffers.Element;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;

/** Emits a small loop nest or matmul as straight-line code, with the same arithmetic as the stage's own function. */
final class UnrolledStageEmitter {

    private final FunctionBuilder function;
    private final UnrolledBuffers buffers;
    private final UnrolledBodyEmitter bodies;

    UnrolledStageEmitter(FunctionBuilder function, IrValue arguments, UnrolledBuffers buffers) {
        this.function = function;
        this.bodies = new UnrolledBodyEmitter(function, arguments, buffers);
        this.buffers = buffers;
    }

    void emitLoopNest(LoopNest nest, LoopSpec original) {
        int count = (int) nest.elementCount();
        List<Instruction> instructions = nest.body().instructions();
        int widestBytes = instructions.stream()
                .mapToInt(instruction -> instruction.type().bytes())
                .max()
                .orElseThrow();
        int lanes = buffers.chooseLanes(
                count, widestBytes, instructions.stream().anyMatch(UnrolledBodyEmitter::isMathFunction));
        List<List<Element>> results = Stream.<List<Element>>generate(ArrayList::new)
                .limit(nest.sinks().size())
                .toList();
        IrValue[] scalars = bodies.emitUniformValues(nest);
        for (int first = 0; first < count; first += lanes) {
            long[] iterations = createRange(first, count, lanes);
            IrValue[] values = bodies.emitVectors(nest, scalars, iterations, lanes);
            for (int index = 0; index < results.size(); index++) {
                List<Element> elements = unpack(values[nest.body().results().get(index)], iterations.length);
                results.get(index).addAll(elements);
                if (nest.sinks().get(index) instanceof Sink.Store store) {
                    buffers.store(
                            store.buffer(), store.type(), mapIterations(nest, store.indexMap(), iterations), elements);
                }
            }
        }
        for (int index = 0; index < results.size(); index++) {
            if (nest.sinks().get(index) instanceof Sink.Reduce reduce) {
                Accumulator accumulator = ((LoopSpec.Reduce) original.outputs().get(index)).accumulator();
                new UnrolledReductionEmitter(function, buffers, accumulator)
                        .emit(nest, reduce, original.lanes(), results.get(index));
            }
        }
    }

    void emitMatmul(Matmul matmul) {
        DType type = matmul.type();
        long cols = matmul.cols();
        long pageSize = matmul.getPageRows() * cols;
        int count = (int) (matmul.rows() * cols);
        int lanes = buffers.chooseLanes(count, type.bytes(), false);
        PrimitiveEmitter primitives = new PrimitiveEmitter(function, lanes);
        Term left = new Term.Argument(type, 0);
        Term right = new Term.Argument(type, 1);
        Term sum = new Term.Argument(type, 2);
        Term update =
                type.isFloating() && function.getTarget().hasFma() ? left.fma(right, sum) : sum.add(left.mul(right));
        for (int first = 0; first < count; first += lanes) {
            long[] indices = createRange(first, count, lanes);
            IrValue total = IrType.of(type, lanes).createZero();
            for (long inner = 0; inner < matmul.innerSize(); inner++) {
                long term = inner;
                IrValue leftValues = loadOperand(
                        matmul.left(), type, map(indices, index -> getIndex(matmul.left(), index / cols, term)), lanes);
                IrValue rightValues = loadOperand(
                        matmul.right(),
                        type,
                        map(
                                indices,
                                index -> getIndex(
                                        matmul.right(), index / pageSize * matmul.innerSize() + term, index % cols)),
                        lanes);
                total = primitives
                        .emit(List.of(update), List.of(leftValues, rightValues, total))
                        .getFirst();
            }
            buffers.store(matmul.result(), type, indices, unpack(total, indices.length));
        }
    }

    private IrValue loadOperand(Matmul.GemmOperand operand, DType type, long[] indices, int lanes) {
        return buffers.pack(buffers.load(operand.buffer(), type, indices), lanes);
    }

    private static long getIndex(Matmul.GemmOperand operand, long row, long column) {
        return operand.offset()
                + (operand.transposed()
                        ? column * operand.leadingDimension() + row
                        : row * operand.leadingDimension() + column);
    }

    /** The indices that {@code indexMap} gives for the row-major {@code iterations} of {@code nest}. */
    static long[] mapIterations(LoopNest nest, IndexMap indexMap, long[] iterations) {
        return map(iterations, iteration -> indexMap.indexAt(iteration / nest.cols(), iteration % nest.cols()));
    }

    private static long[] map(long[] values, LongUnaryOperator mapper) {
        return Arrays.stream(values).map(mapper).toArray();
    }
}
