package dev.quadrille.device.gpu;

import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.device.Device;
import dev.quadrille.device.Executable;
import dev.quadrille.device.Factorizer;
import dev.quadrille.device.FftLibrary;
import dev.quadrille.device.Memory;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** The vendor-specific part of a GPU back end: memory, compilation and launches, on one in-order queue. */
public interface GpuDriver {
    /** The name of the entry point of every generated source. */
    String ENTRY_POINT = "run";

    /** A compiled kernel. */
    interface Program {
        /**
         * Enqueues a grid of work-groups and returns without waiting.
         *
         * @param scalarArguments the kernel's last argument, a structure of 64-bit fields
         */
        void launch(int groupSize, long groupsX, long groupsY, Memory[] buffers, long[] scalarArguments);

        /** Frees the code. No enqueued launch may still use it. */
        void release();
    }

    GpuCapabilities hardware();

    /** See {@link Device#description}. */
    String description();

    /** See {@link Device#defaultBudget}. */
    long defaultBudget();

    /** See {@link Device#sharesHostMemory}. */
    default boolean sharesHostMemory() {
        return false;
    }

    GpuHeap heap();

    /** See {@link Device#write}. */
    void write(Memory target, long byteOffset, MemorySegment source);

    /** See {@link Device#read}. */
    void read(Memory source, long byteOffset, MemorySegment target);

    /** Blocks until all enqueued work is complete. */
    void finish();

    /** See {@link Device#measureSeconds}. Measures only launches and library calls, with the device's clock. */
    double secondsOf(Runnable action);

    /** Compiles and loads {@code source}. Unlike the other methods, several threads may call it at once. */
    Program build(String source);

    /** See {@link Device#copy}. */
    void copy(Memory source, Memory target, long byteOffset, long bytes);

    /** See {@link Device#factorizer}. */
    default Optional<Factorizer> factorizer() {
        return Optional.empty();
    }

    /** See {@link Device#findFftLibrary}. */
    default Optional<FftLibrary> findFftLibrary() {
        return Optional.empty();
    }

    /**
     * Prepares a call to the vendor's library for {@code matmul}, if a library is installed and supports its type and
     * sizes.
     */
    default Optional<Executable> prepareLibraryMatmul(Matmul matmul) {
        return Optional.empty();
    }
}
