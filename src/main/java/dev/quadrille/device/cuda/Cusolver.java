package dev.quadrille.device.cuda;

import dev.quadrille.device.Factorizer;
import dev.quadrille.device.Memory;
import dev.quadrille.device.gpu.GpuHeap;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** Factorizations with cuSOLVER, and triangular solves with cuBLAS. */
final class Cusolver implements Factorizer {
    private static final int ALLOCATION_FAILED = 2;
    private static final int LOWER = 0;
    private static final int WITH_VECTORS = 1;
    private static final int THIN = 'S';
    private static final long NULL_POINTER = 0;

    private final CudaStream stream;
    private final PinnedTransfers transfers;
    private final Cublas blas;
    private final NativeLibrary library;
    private final long handle;

    /** The workspace of a routine, and its length in elements. */
    private record Workspace(long address, int length) {}

    Cusolver(CudaStream stream, PinnedTransfers transfers, Cublas blas, SymbolLookup symbols) {
        this.stream = stream;
        this.transfers = transfers;
        this.blas = blas;
        library = new NativeLibrary(
                symbols,
                (self, function, status) -> new QuadrilleException(
                        status == ALLOCATION_FAILED ? ErrorCode.OUT_OF_MEMORY : ErrorCode.BLAS_FAILURE,
                        "cuSOLVER",
                        function + " failed with status " + status
                                + "; move the matrix with on(\"cpu\") to use LAPACK"));
        stream.makeCurrent();
        handle = library.getLong("cusolverDnCreate");
        library.call("cusolverDnSetStream", handle, stream.handle());
    }

    @Override
    public boolean run(Routine routine, List<ColumnMajorMatrix> operands, LongFunction<Memory> scratch) {
        long info = GpuHeap.getAddress(scratch.apply(Integer.BYTES));
        int[] status = {0};
        transfers.write(info, MemorySegment.ofArray(status));
        enqueue(routine, operands, scratch, info);
        transfers.read(info, MemorySegment.ofArray(status));
        return status[0] == 0;
    }

    private void enqueue(Routine routine, List<ColumnMajorMatrix> operands, LongFunction<Memory> scratch, long info) {
        DType type = operands.getFirst().type();
        int rows = operands.getFirst().rows();
        int cols = operands.getFirst().cols();
        long[] addresses = operands.stream()
                .mapToLong(operand -> GpuHeap.getAddress(operand.memory()))
                .toArray();
        String name =
                "cusolverDn" + (type == DType.F32 ? "S" : "D") + routine.name().toLowerCase(Locale.ROOT);
        LongFunction<Memory> allocator = count -> scratch.apply(count * type.bytes());
        stream.makeCurrent();
        switch (routine) {
            case GETRF -> {
                Workspace workspace = allocateWorkspace(name, allocator, handle, rows, cols, addresses[0], rows);
                library.call(name, handle, rows, cols, addresses[0], rows, workspace.address(), addresses[1], info);
            }
            case UPPER, UPPER_TRANSPOSED, UNIT_LOWER, UNIT_LOWER_TRANSPOSED ->
                blas.solveTriangular(routine, operands.getFirst(), operands.getLast());
            case POTRF -> {
                Workspace workspace = allocateWorkspace(name, allocator, handle, LOWER, rows, addresses[0], rows);
                library.call(
                        name, handle, LOWER, rows, addresses[0], rows, workspace.address(), workspace.length(), info);
            }
            case GEQRF -> {
                Workspace workspace = allocateWorkspace(name, allocator, handle, rows, cols, addresses[0], rows);
                library.call(
                        name,
                        handle,
                        rows,
                        cols,
                        addresses[0],
                        rows,
                        addresses[1],
                        workspace.address(),
                        workspace.length(),
                        info);
            }
            case ORGQR -> {
                Workspace workspace =
                        allocateWorkspace(name, allocator, handle, rows, cols, cols, addresses[0], rows, addresses[1]);
                library.call(
                        name,
                        handle,
                        rows,
                        cols,
                        cols,
                        addresses[0],
                        rows,
                        addresses[1],
                        workspace.address(),
                        workspace.length(),
                        info);
            }
            case GESVD -> {
                Workspace workspace = allocateWorkspace(name, allocator, handle, rows, cols);
                library.call(
                        name,
                        handle,
                        THIN,
                        THIN,
                        rows,
                        cols,
                        addresses[0],
                        rows,
                        addresses[1],
                        addresses[2],
                        rows,
                        addresses[3],
                        cols,
                        workspace.address(),
                        workspace.length(),
                        NULL_POINTER,
                        info);
            }
            case SYEVD -> {
                Workspace workspace = allocateWorkspace(
                        name, allocator, handle, WITH_VECTORS, LOWER, rows, addresses[0], rows, addresses[1]);
                library.call(
                        name,
                        handle,
                        WITH_VECTORS,
                        LOWER,
                        rows,
                        addresses[0],
                        rows,
                        addresses[1],
                        workspace.address(),
                        workspace.length(),
                        info);
            }
        }
    }

    private Workspace allocateWorkspace(String routine, LongFunction<Memory> allocator, Object... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment size = arena.allocate(ValueLayout.JAVA_INT);
            library.call(
                    routine + "_bufferSize",
                    Stream.concat(Arrays.stream(arguments), Stream.of(size)).toArray());
            int count = size.get(ValueLayout.JAVA_INT, 0);
            return new Workspace(GpuHeap.getAddress(allocator.apply(count)), count);
        }
    }
}
