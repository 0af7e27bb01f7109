package dev.quadrille.device.cpu.codegen;

import dev.quadrille.compiler.ir.Accumulator;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.device.cpu.codegen.UnrolledBuffers.Element;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Emits a small reduction as straight-line code, which rounds exactly as {@link ReductionEmitter} does. Each group has
 * one partial state for each lane of the vector loop, and adjacent partial states are merged pairwise.
 */
record UnrolledReductionEmitter(FunctionBuilder function, UnrolledBuffers buffers, Accumulator accumulator) {
    /** An element, and its position in its group. */
    private record Operand(Element value, long position) {}

    /**
     * Reduces {@code elements}, the row-major results of {@code nest}, and stores the results of {@code reduce}.
     *
     * @param loopLanes the width of the vector loop whose order is kept
     */
    void emit(LoopNest nest, Sink.Reduce reduce, int loopLanes, List<Element> elements) {
        int cols = (int) nest.cols();
        ReductionAxes axes = reduce.axes();
        int groupCount = (int) (axes.resultRows(nest.rows()) * axes.resultCols(cols));
        int partsPerGroup =
                axes == ReductionAxes.EACH_COLUMN ? 1 : Math.min(loopLanes, Integer.highestOneBit(2 * cols - 1));
        List<List<Operand>> parts = Stream.<List<Operand>>generate(ArrayList::new)
                .limit((long) groupCount * partsPerGroup)
                .toList();
        for (int index = 0; index < elements.size(); index++) {
            int row = index / cols;
            int column = index % cols;
            int part = switch (axes) {
                case ALL -> column % partsPerGroup;
                case EACH_ROW -> row * partsPerGroup + column % partsPerGroup;
                case EACH_COLUMN -> column;
            };
            parts.get(part).add(new Operand(elements.get(index), axes == ReductionAxes.EACH_COLUMN ? row : column));
        }
        List<List<Element>> states = accumulate(parts);
        while (states.size() > groupCount) {
            states = mergePairs(states);
        }
        int lanes = chooseLanes(groupCount);
        for (int first = 0; first < groupCount; first += lanes) {
            long[] groups = UnrolledBuffers.createRange(first, groupCount, lanes);
            IrValue results = createEmitter(lanes).finish(packStates(states, first, 1, groups.length, lanes));
            buffers.store(reduce.buffer(), reduce.type(), groups, UnrolledBuffers.unpack(results, groups.length));
        }
    }

    /** Returns the components of the state of each of {@code parts}. A shorter part is padded with the identity. */
    private List<List<Element>> accumulate(List<List<Operand>> parts) {
        long identityBits = Accumulator.of(accumulator.reduction(), accumulator.type(), false)
                .identityBits();
        if (accumulator.reduction().returnsIndex()) {
            identityBits = accumulator.reduction() == Reduction.ARGMIN
                    ? accumulator.type().highestBits()
                    : accumulator.type().lowestBits();
        }
        Operand padding =
                new Operand(new Element(IrValue.ofBits(accumulator.type(), identityBits, 1), 0), Long.MAX_VALUE);
        int lanes = chooseLanes(parts.size());
        AccumulatorEmitter emitter = createEmitter(lanes);
        List<List<Element>> states = new ArrayList<>();
        for (int first = 0; first < parts.size(); first += lanes) {
            List<List<Operand>> chunk = parts.subList(first, Math.min(parts.size(), first + lanes));
            List<IrValue> state = emitter.getIdentity();
            int termCount = chunk.stream().mapToInt(List::size).max().orElseThrow();
            for (int term = 0; term < termCount; term++) {
                List<Element> values = new ArrayList<>();
                List<Element> positions = new ArrayList<>();
                for (List<Operand> part : chunk) {
                    Operand operand = term < part.size() ? part.get(term) : padding;
                    values.add(operand.value);
                    positions.add(new Element(IrValue.ofIndex(operand.position), 0));
                }
                IrValue packed = buffers.pack(values, lanes);
                state = emitter.step(
                        state,
                        emitter.findsPosition() ? List.of(packed, buffers.pack(positions, lanes)) : List.of(packed),
                        null);
                if (term == 0 && accumulator.compensated()) {
                    // Adding to 0 is exact, so the code for its rounding error is dead.
                    state.set(1, state.get(1).type().createZero());
                }
            }
            addStates(states, state, chunk.size());
        }
        return states;
    }

    private List<List<Element>> mergePairs(List<List<Element>> states) {
        int pairCount = states.size() / 2;
        int lanes = chooseLanes(pairCount);
        List<List<Element>> merged = new ArrayList<>();
        for (int first = 0; first < pairCount; first += lanes) {
            int count = Math.min(lanes, pairCount - first);
            List<IrValue> even = packStates(states, 2 * first, 2, count, lanes);
            List<IrValue> odd = packStates(states, 2 * first + 1, 2, count, lanes);
            addStates(merged, createEmitter(lanes).merge(even, odd), count);
        }
        return merged;
    }

    /** Returns one vector for each component of the {@code count} states at {@code first}, {@code first + step} and so on. */
    private List<IrValue> packStates(List<List<Element>> states, int first, int step, int count, int lanes) {
        return IntStream.range(0, accumulator.stateSize())
                .mapToObj(component -> buffers.pack(
                        IntStream.range(0, count)
                                .mapToObj(index ->
                                        states.get(first + step * index).get(component))
                                .toList(),
                        lanes))
                .toList();
    }

    private static void addStates(List<List<Element>> states, List<IrValue> components, int count) {
        IntStream.range(0, count)
                .forEach(lane -> states.add(components.stream()
                        .map(vector -> new Element(vector, lane))
                        .toList()));
    }

    private int chooseLanes(int stateCount) {
        return buffers.chooseLanes(stateCount, accumulator.stateType().bytes(), stateCount == 2);
    }

    private AccumulatorEmitter createEmitter(int lanes) {
        return new AccumulatorEmitter(accumulator, new VectorMemory(function, lanes));
    }
}
