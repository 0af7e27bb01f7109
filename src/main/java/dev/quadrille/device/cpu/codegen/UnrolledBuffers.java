package dev.quadrille.device.cpu.codegen;

import dev.quadrille.compiler.ir.SequentialLoop;
import dev.quadrille.graph.DType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The buffers of a {@link SequentialLoopSpec}, accessed at constant indices. An element of a buffer in registers is a lane of
 * an SSA value, so a store emits nothing and a load emits at most shuffles.
 */
final class UnrolledBuffers {
    /** Up to this many elements, scalar instructions have less latency than vectors with their shuffles. */
    private static final int MAX_SCALAR_ELEMENTS = 3;

    /** One lane of a vector, or a scalar. */
    record Element(IrValue value, int lane) {}

    private final SequentialLoopSpec spec;
    private final FunctionBuilder function;
    private final IrValue arguments;
    private final Map<Integer, Element[]> registers = new HashMap<>();

    UnrolledBuffers(SequentialLoopSpec spec, FunctionBuilder function, IrValue arguments) {
        this.spec = spec;
        this.function = function;
        this.arguments = arguments;
    }

    /** The vector width for {@code count} elements of {@code elementBytes}. */
    int chooseLanes(int count, int elementBytes, boolean prefersVectors) {
        int lanes = Math.min(
                Integer.highestOneBit(2 * count - 1), function.getTarget().getVectorBytes() / elementBytes);
        return count <= MAX_SCALAR_ELEMENTS && !prefersVectors ? 1 : lanes;
    }

    IrValue getAddress(int buffer) {
        return function.loadPointer(arguments, SequentialLoopSpec.BUFFERS + buffer);
    }

    /** Returns the elements of {@code buffer} at {@code indices}. */
    List<Element> load(int buffer, DType type, long[] indices) {
        Element[] held = registers.get(buffer);
        if (held == null) {
            return loadFromMemory(getAddress(buffer), type, indices);
        }
        return Arrays.stream(indices).mapToObj(index -> held[(int) index]).toList();
    }

    void store(int buffer, DType type, long[] indices, List<Element> elements) {
        if (!spec.registerBuffers().contains(buffer)) {
            storeToMemory(getAddress(buffer), type, indices, elements);
            return;
        }
        Element[] held = registers.computeIfAbsent(
                buffer, _ -> new Element[(int) getType(buffer).size()]);
        for (int index = 0; index < indices.length; index++) {
            held[(int) indices[index]] = elements.get(index);
        }
    }

    SequentialLoop.BufferType getType(int buffer) {
        return Objects.requireNonNull(spec.sizes().get(buffer));
    }

    /** Returns all of {@code buffer} as vectors of equal width. */
    List<IrValue> loadAll(int buffer) {
        SequentialLoop.BufferType type = getType(buffer);
        int lanes = chooseLanes((int) type.size(), type.type().bytes(), false);
        List<IrValue> vectors = new ArrayList<>();
        for (int first = 0; first < type.size(); first += lanes) {
            vectors.add(pack(load(buffer, type.type(), createRange(first, (int) type.size(), lanes)), lanes));
        }
        return vectors;
    }

    /** Stores {@code vectors}, which are laid out as by {@link #loadAll}, to all of {@code buffer}. */
    void storeAll(int buffer, List<IrValue> vectors) {
        int size = (int) getType(buffer).size();
        int lanes = vectors.getFirst().lanes();
        for (int first = 0; first < size; first += lanes) {
            long[] indices = createRange(first, size, lanes);
            store(buffer, getType(buffer).type(), indices, unpack(vectors.get(first / lanes), indices.length));
        }
    }

    /** Writes all of {@code buffer} to the memory at {@code address}. */
    void copyToMemory(int buffer, IrValue address) {
        SequentialLoop.BufferType type = getType(buffer);
        if (!registers.containsKey(buffer)) {
            function.call(
                    IrType.VOID,
                    "llvm.memmove",
                    address,
                    getAddress(buffer),
                    IrValue.ofIndex(type.bytes()),
                    IrValue.ofBits(DType.BOOL, 0, 1));
            return;
        }
        int lanes = chooseLanes((int) type.size(), type.type().bytes(), false);
        for (int first = 0; first < type.size(); first += lanes) {
            long[] indices = createRange(first, (int) type.size(), lanes);
            storeToMemory(address, type.type(), indices, load(buffer, type.type(), indices));
        }
    }

    /** Returns {@code elements} as a vector. The last one fills the remaining lanes, so that they hold valid operands. */
    IrValue pack(List<Element> elements, int lanes) {
        IntFunction<Element> elementAt = lane -> elements.get(Math.min(lane, elements.size() - 1));
        if (lanes == 1 || elements.stream().allMatch(elements.getFirst()::equals)) {
            return function.splat(
                    function.extract(elements.getFirst().value, IrValue.ofIndex(elements.getFirst().lane)), lanes);
        }
        IrType type = elements.getFirst().value.type().withLanes(lanes);
        IrValue packed = type.createPoison();
        for (IrValue source : elements.stream().map(Element::value).distinct().toList()) {
            IntPredicate isFromSource = lane -> elementAt.apply(lane).value.equals(source);
            if (source.lanes() == 1) {
                for (int lane : IntStream.range(0, lanes).filter(isFromSource).toArray()) {
                    packed = function.insert(packed, source, IrValue.ofIndex(lane));
                }
            } else {
                IrValue mask = IrType.of(DType.I32, lanes)
                        .createSequence(lane -> isFromSource.test(lane) ? elementAt.apply(lane).lane : 0);
                IrValue moved = function.emit(type, "shufflevector " + source + ", " + source + ", " + mask);
                packed = function.shuffle(packed, moved, lane -> isFromSource.test(lane) ? lanes + lane : lane);
            }
        }
        return packed;
    }

    /** The first {@code count} lanes of {@code vector}. */
    static List<Element> unpack(IrValue vector, int count) {
        return IntStream.range(0, count)
                .mapToObj(lane -> new Element(vector, lane))
                .toList();
    }

    /** The indices of the vector of {@code lanes} that starts at {@code first}, without those from {@code end} on. */
    static long[] createRange(int first, int end, int lanes) {
        return LongStream.range(first, Math.min(end, first + lanes)).toArray();
    }

    /** Nearby elements come from one vector, which may extend into the buffer's padding. */
    List<Element> loadFromMemory(IrValue base, DType type, long[] indices) {
        long maxLanes = function.getTarget().getVectorBytes() / type.bytes();
        TreeSet<Long> remaining = new TreeSet<>();
        Arrays.stream(indices).forEach(remaining::add);
        Map<Long, Element> loaded = new HashMap<>();
        while (!remaining.isEmpty()) {
            long first = remaining.getFirst();
            SortedSet<Long> nearby = remaining.headSet(first + maxLanes);
            int lanes = Integer.highestOneBit(2 * (int) (nearby.getLast() - first) + 1);
            IrValue vector = loadVector(base, type, IrValue.ofIndex(first), lanes);
            nearby.forEach(index -> loaded.put(index, new Element(vector, (int) (index - first))));
            nearby.clear();
        }
        return Arrays.stream(indices).mapToObj(loaded::get).toList();
    }

    private IrValue loadVector(IrValue base, DType type, IrValue index, int lanes) {
        VectorMemory memory = new VectorMemory(function, lanes);
        return memory.toRegister(type, memory.load(type, function.offset(base, type, index), null));
    }

    private void storeToMemory(IrValue base, DType type, long[] indices, List<Element> elements) {
        boolean isContiguous =
                IntStream.range(0, indices.length).allMatch(index -> indices[index] == indices[0] + index);
        int lanes = isContiguous ? indices.length : 1;
        for (int first = 0; first < indices.length; first += lanes) {
            IrValue value = new VectorMemory(function, lanes)
                    .toMemory(type, pack(elements.subList(first, first + lanes), lanes));
            function.store(value, function.offset(base, type, IrValue.ofIndex(indices[first])));
        }
    }
}
