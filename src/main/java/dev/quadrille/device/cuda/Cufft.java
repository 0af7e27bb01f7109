package dev.quadrille.device.cuda;

import dev.quadrille.device.FftLibrary;
import dev.quadrille.device.Memory;
import dev.quadrille.device.gpu.GpuHeap;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.LongFunction;

/** Fourier transforms with cuFFT. Its workspaces come from the buffer pool, so they count against the budget. */
final class Cufft implements FftLibrary {
    private static final int ALLOCATION_FAILED = 2;
    private static final int MAX_AXES = 3;

    /** A plan holds twiddle factors in device memory. */
    private static final int MAX_CACHED_PLANS = 32;

    /** Some of cuFFT's algorithms reject longer transforms. */
    private static final long MAX_LENGTH = 1 << 27;

    /** The values of {@code cufftType}. Each has the function {@code cufftExec} followed by its name. */
    private enum Routine {
        C2C(0x29),
        R2C(0x2a),
        C2R(0x2c),
        Z2Z(0x69),
        D2Z(0x6a),
        Z2D(0x6c);

        private final int code;
        private final String function = "cufftExec" + name();

        Routine(int code) {
            this.code = code;
        }

        static Routine select(Problem problem) {
            boolean isSingle = problem.type() == DType.F32;
            return switch (problem.kind()) {
                case HALF_SPECTRUM -> isSingle ? R2C : D2Z;
                case REAL_INVERSE -> isSingle ? C2R : Z2D;
                case FORWARD, INVERSE -> isSingle ? C2C : Z2Z;
            };
        }

        boolean isComplexToComplex() {
            return this == C2C || this == Z2Z;
        }
    }

    private record CufftPlanKey(Routine routine, long outerCount, List<Long> lengths, long innerCount) {}

    private record CufftPlan(int handle, long workspaceBytes) {}

    private final CudaStream stream;
    private final CudaEventTimer timer;
    private final NativeLibrary library;
    private final SequencedMap<CufftPlanKey, CufftPlan> plans = new LinkedHashMap<>(16, 0.75f, true);

    Cufft(CudaStream stream, CudaEventTimer timer, SymbolLookup symbols) {
        this.stream = stream;
        this.timer = timer;
        library = new NativeLibrary(
                symbols,
                (self, function, status) -> new QuadrilleException(
                        status == ALLOCATION_FAILED ? ErrorCode.OUT_OF_MEMORY : ErrorCode.DEVICE_FAILURE,
                        "cuFFT",
                        function + " failed with status " + status + "; move the matrix with on(\"cpu\")"));
    }

    @Override
    public Layout getLayout() {
        return Layout.INTERLEAVED;
    }

    /** A plan has one batch stride, so the sequences are either contiguous or the columns of one matrix. */
    @Override
    public boolean supports(Problem problem) {
        boolean isBatchOfColumns = problem.outerCount() == 1
                && problem.lengths().size() == 1
                && Routine.select(problem).isComplexToComplex();
        return (problem.innerCount() == 1 || isBatchOfColumns)
                && problem.lengths().size() <= MAX_AXES
                && problem.lengths().stream().allMatch(length -> length <= MAX_LENGTH);
    }

    @Override
    public void transform(Problem problem, List<Memory> input, List<Memory> result, LongFunction<Memory> scratch) {
        stream.makeCurrent();
        Routine routine = Routine.select(problem);
        CufftPlan plan =
                getPlan(new CufftPlanKey(routine, problem.outerCount(), problem.lengths(), problem.innerCount()));
        if (plan.workspaceBytes() > 0) {
            library.call("cufftSetWorkArea", plan.handle(), GpuHeap.getAddress(scratch.apply(plan.workspaceBytes())));
        }
        long source = GpuHeap.getAddress(input.getFirst());
        long target = GpuHeap.getAddress(result.getFirst());
        timer.recordEvent();
        if (routine.isComplexToComplex()) {
            int exponentSign = problem.kind() == Kind.INVERSE ? 1 : -1;
            library.call(routine.function, plan.handle(), source, target, exponentSign);
        } else {
            library.call(routine.function, plan.handle(), source, target);
        }
        timer.recordEvent();
    }

    private CufftPlan getPlan(CufftPlanKey key) {
        CufftPlan plan = plans.get(key);
        if (plan == null) {
            if (plans.size() == MAX_CACHED_PLANS) {
                stream.finish();
                library.call("cufftDestroy", plans.pollFirstEntry().getValue().handle());
            }
            plan = createPlan(key);
            plans.put(key, plan);
        }
        return plan;
    }

    private CufftPlan createPlan(CufftPlanKey key) {
        int handle = library.getInt("cufftCreate");
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment lengths = arena.allocateFrom(
                    ValueLayout.JAVA_LONG,
                    key.lengths().stream().mapToLong(Long::longValue).toArray());
            // With null storage dimensions, the sequences are contiguous and the strides and distances are ignored.
            MemorySegment storageDimensions = key.innerCount() == 1 ? MemorySegment.NULL : lengths;
            MemorySegment workspaceBytes = arena.allocate(ValueLayout.JAVA_LONG);
            library.call("cufftSetAutoAllocation", handle, 0);
            library.call(
                    "cufftMakePlanMany64",
                    handle,
                    key.lengths().size(),
                    lengths,
                    storageDimensions,
                    key.innerCount(),
                    1L,
                    storageDimensions,
                    key.innerCount(),
                    1L,
                    key.routine().code,
                    key.outerCount() * key.innerCount(),
                    workspaceBytes);
            library.call("cufftSetStream", handle, stream.handle());
            return new CufftPlan(handle, workspaceBytes.get(ValueLayout.JAVA_LONG, 0));
        } catch (QuadrilleException failure) {
            library.callForStatus("cufftDestroy", handle);
            throw failure;
        }
    }
}
