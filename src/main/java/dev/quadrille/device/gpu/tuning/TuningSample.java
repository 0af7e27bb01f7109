package dev.quadrille.device.gpu.tuning;

import dev.quadrille.compiler.Plan;
import dev.quadrille.compiler.Planner;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.trace.GraphTrace;
import dev.quadrille.device.BufferPool;
import dev.quadrille.device.Device;
import dev.quadrille.device.Executable;
import dev.quadrille.device.ExecutionFrame;
import dev.quadrille.device.Memory;
import dev.quadrille.device.ScratchAllocator;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** The plan of one expression, with inputs of random zeros and ones, that the tuner runs repeatedly. */
final class TuningSample implements ExecutionFrame, AutoCloseable {
    /** The period of the input values, in elements. It is prime, so that rows differ. */
    private static final int PERIOD = 262_139;

    private static final byte POISON = -1;

    private final Device device;
    private final List<Node> nodes;
    private final Plan plan;
    private final Map<Integer, Memory> buffers = new HashMap<>();
    private final ScratchAllocator scratch;
    private final ScratchAllocator sampleMemory;

    TuningSample(Node result, Device device, BufferPool pool) {
        this.device = device;
        scratch = new ScratchAllocator(pool);
        sampleMemory = new ScratchAllocator(pool);
        GraphTrace trace = GraphTrace.of(List.of(result));
        nodes = trace.nodes();
        plan = Planner.plan(trace.signature());
    }

    static Node createInput(DeviceHandle deviceHandle, DType type, long rows, long cols) {
        return new Node(deviceHandle, type, rows, cols, new Operation.Data(), List.of());
    }

    List<Kernel> kernels() {
        return plan.kernels();
    }

    void run(List<Executable> executables) {
        for (Executable executable : executables) {
            executable.run(this);
            scratch.releaseAll();
        }
    }

    /** Fills the output with {@code POISON}, runs {@code executables}, and returns the output's bytes. */
    byte[] computeResult(List<Executable> executables) {
        int output = plan.outputBuffers().getFirst();
        byte[] bytes = new byte[Math.toIntExact(nodes.get(output).bytes())];
        Arrays.fill(bytes, POISON);
        device.write(getBuffer(output), 0, MemorySegment.ofArray(bytes));
        run(executables);
        device.read(getBuffer(output), 0, MemorySegment.ofArray(bytes));
        return bytes;
    }

    @Override
    public Memory getBuffer(int number) {
        Memory memory = buffers.get(number);
        if (memory == null) {
            Node node = nodes.get(number);
            memory = sampleMemory.allocate(node.bytes());
            buffers.put(number, memory);
            if (node.operation() instanceof Operation.Data) {
                fill(memory, node, new SplittableRandom(number));
            }
        }
        return memory;
    }

    @Override
    public long getScalarBits(int slot) {
        throw new IllegalStateException("a tuning sample has no scalar arguments");
    }

    @Override
    public Memory allocateScratch(long bytes) {
        return scratch.allocate(bytes);
    }

    @Override
    public void close() {
        scratch.releaseAll();
        sampleMemory.releaseAll();
    }

    private void fill(Memory memory, Node node, SplittableRandom random) {
        DType type = node.dtype();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment period = arena.allocate((long) PERIOD * type.bytes(), Long.BYTES);
            for (int index = 0; index < PERIOD; index++) {
                type.write(period, index, type.bitsOf(random.nextInt(2)));
            }
            for (long offset = 0; offset < node.bytes(); offset += period.byteSize()) {
                device.write(memory, offset, period.asSlice(0, Math.min(period.byteSize(), node.bytes() - offset)));
            }
        }
    }
}
