package dev.quadrille.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.LoopBody;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.compiler.ir.Stage;
import dev.quadrille.device.Device;
import dev.quadrille.device.Executable;
import dev.quadrille.device.ExecutionFrame;
import dev.quadrille.device.Memory;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.graph.Term;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The buffers of one manually constructed kernel, which runs on a device and on {@link ReferenceKernels}. */
public final class KernelFixture {
    private static final byte POISON = 0x5a;

    private final SplittableRandom random = new SplittableRandom(7);
    private final List<DType> types = new ArrayList<>();
    private final Map<Integer, long[]> bufferContents = new HashMap<>();
    private final Set<Kernel.Local> locals = new HashSet<>();
    private long[] scalars = {};

    public int addBuffer(DType type, long[] bits) {
        bufferContents.put(types.size(), bits);
        types.add(type);
        return types.size() - 1;
    }

    /**
     * Adds a buffer of random integers from {@code low} to {@code high}, which every type adds and multiplies exactly.
     */
    public int addRandomBuffer(DType type, long count, int low, int high) {
        return addBuffer(
                type, random.longs(count, low, high + 1).map(type::bitsOf).toArray());
    }

    public int addRandomBuffer(DType type, long count) {
        return addRandomBuffer(type, count, -5, 5);
    }

    public int addResultBuffer(DType type, long count) {
        long poison = type.read(MemorySegment.ofArray(new long[1]).fill(POISON), 0);
        return addBuffer(type, LongStream.range(0, count).map(unused -> poison).toArray());
    }

    public int addLocalBuffer(DType type, long rows, long width) {
        int buffer = addResultBuffer(type, rows * width);
        locals.add(new Kernel.Local(type, buffer, width));
        return buffer;
    }

    public LoopInput addScalar(DType type, long bits) {
        scalars = Arrays.copyOf(scalars, scalars.length + 1);
        scalars[scalars.length - 1] = bits;
        return new LoopInput.Scalar(type, scalars.length - 1);
    }

    public LoopInput createLoad(int buffer, IndexMap indexMap) {
        return new LoopInput.Load(types.get(buffer), buffer, indexMap);
    }

    public Sink createStore(int buffer, IndexMap indexMap) {
        return new Sink.Store(types.get(buffer), buffer, indexMap);
    }

    public Sink createReduce(int buffer, Reduction reduction, ReductionAxes reductionAxes) {
        return new Sink.Reduce(types.get(buffer), buffer, reduction, reductionAxes);
    }

    public static LoopNest createLoopNest(
            long rows, long cols, List<LoopInput> inputs, Function<List<Term>, List<Term>> formula, Sink... sinks) {
        List<Term> arguments = IntStream.range(0, inputs.size())
                .<Term>mapToObj(index -> new Term.Argument(inputs.get(index).type(), index))
                .toList();
        return new LoopNest(rows, cols, inputs, LoopBody.of(formula.apply(arguments)), List.of(sinks));
    }

    public Kernel createFusedKernel(List<? extends Stage> stages, LoopNest... epilogue) {
        return new Kernel.Fused(List.copyOf(stages), locals, List.of(epilogue));
    }

    /** Asserts that every non-local buffer matches the reference after the run. All NaNs compare equal. */
    public void assertMatchesReference(Device device, Kernel kernel) {
        Map<Integer, long[]> actual = run(device, device.prepare(kernel));
        Map<Integer, long[]> expected = new HashMap<>();
        bufferContents.forEach((bufferIndex, bits) -> expected.put(bufferIndex, bits.clone()));
        new ReferenceKernels(expected, scalars).run(kernel);
        locals.forEach(local -> expected.remove(local.buffer()));
        expected.forEach((bufferIndex, bits) -> {
            long[] expectedBits = canonicalizeNaNs(types.get(bufferIndex), bits);
            long[] actualBits = canonicalizeNaNs(types.get(bufferIndex), actual.get(bufferIndex));
            int mismatchIndex = Arrays.mismatch(expectedBits, actualBits);
            if (mismatchIndex >= 0) {
                assertThat(Long.toHexString(actualBits[mismatchIndex]))
                        .as(
                                "element %s of buffer %s (%s) after %.600s",
                                mismatchIndex, bufferIndex, types.get(bufferIndex), kernel)
                        .isEqualTo(Long.toHexString(expectedBits[mismatchIndex]));
            }
        });
    }

    /** Returns the bits of every buffer after a run, and asserts that nothing was written past a buffer's end. */
    public Map<Integer, long[]> run(Device device, Executable executable) {
        List<Memory> memory = new ArrayList<>();
        for (int bufferIndex = 0; bufferIndex < types.size(); bufferIndex++) {
            MemorySegment host = allocateHostBuffer(bufferIndex);
            long[] bits = bufferContents.get(bufferIndex);
            for (int index = 0; index < bits.length; index++) {
                types.get(bufferIndex).write(host, index, bits[index]);
            }
            memory.add(device.allocate(host.byteSize()));
            device.write(memory.getLast(), 0, host);
        }
        executable.run(createFrame(device, memory));
        Map<Integer, long[]> result = new HashMap<>();
        for (int bufferIndex = 0; bufferIndex < types.size(); bufferIndex++) {
            MemorySegment host = allocateHostBuffer(bufferIndex);
            DType type = types.get(bufferIndex);
            device.read(memory.get(bufferIndex), 0, host);
            assertThat(host.asSlice(host.byteSize() - Memory.PADDING).toArray(ValueLayout.JAVA_BYTE))
                    .containsOnly(POISON);
            result.put(
                    bufferIndex,
                    LongStream.range(0, bufferContents.get(bufferIndex).length)
                            .map(index -> type.read(host, index))
                            .toArray());
        }
        memory.forEach(Memory::free);
        return result;
    }

    private MemorySegment allocateHostBuffer(int bufferIndex) {
        return MemorySegment.ofArray(
                        new byte
                                [bufferContents.get(bufferIndex).length
                                                * types.get(bufferIndex).bytes()
                                        + Memory.PADDING])
                .fill(POISON);
    }

    private ExecutionFrame createFrame(Device device, List<Memory> memory) {
        return new ExecutionFrame() {
            @Override
            public Memory getBuffer(int bufferIndex) {
                return memory.get(bufferIndex);
            }

            @Override
            public long getScalarBits(int slot) {
                return scalars[slot];
            }

            @Override
            public Memory allocateScratch(long bytes) {
                memory.add(device.allocate(bytes));
                return memory.getLast();
            }
        };
    }

    private static long[] canonicalizeNaNs(DType type, long[] bits) {
        return Arrays.stream(bits)
                .map(element -> Double.isNaN(type.toDouble(element)) ? type.bitsOf(Double.NaN) : element)
                .toArray();
    }
}
