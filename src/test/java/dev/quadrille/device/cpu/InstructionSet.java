package dev.quadrille.device.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.compiler.Counters;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.device.BinaryCache;
import dev.quadrille.device.Device;
import dev.quadrille.device.cpu.kernels.KernelContext;
import dev.quadrille.device.cpu.llvm.Llvm;
import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.device.cpu.runtime.ThreadPool;
import dev.quadrille.testing.KernelFixture;
import java.nio.file.Path;

/** The instruction sets under test, as subsets of an x86 host's. On other hosts, each is the host's instruction set. */
enum InstructionSet {
    HOST(""),
    AVX2("-avx512f"),
    /** With no FMA, F16C, rounding instructions or masked memory access. */
    SSE2("-avx,-sse3");

    private static final ThreadPool POOL = new ThreadPool(3);
    private static final BinaryCache DISK_CACHE = BinaryCache.inDirectory(Path.of("target", "test-kernels"));
    private static final Target AARCH64 = new Target("aarch64-unknown-linux-gnu", "neoverse-n1", "+neon");

    private final String overrides;

    InstructionSet(String overrides) {
        this.overrides = overrides;
    }

    Target getTarget() {
        Target host = Llvm.getInstance().getHost();
        return host.isX86() ? host.withFeatures(overrides) : host;
    }

    Device createDevice() {
        return createDevice(new Counters(), POOL);
    }

    Device createDevice(Counters counters, ThreadPool pool) {
        return new CpuDevice("cpu", counters, this::getTarget, DISK_CACHE, pool);
    }

    /** Compares a kernel with the reference. With {@link #SSE2}, it also compiles the kernel for AArch64. */
    void check(KernelFixture fixture, Kernel kernel) {
        fixture.assertMatchesReference(createDevice(), kernel);
        if (this == SSE2) {
            KernelContext context = new KernelContext(AARCH64, POOL);
            CpuDevice.createExecutable(kernel, context);
            context.getFunctions()
                    .forEach(function -> assertThat(Llvm.getInstance().compile(function.getSpec(), AARCH64))
                            .startsWith(0x7f, 'E', 'L', 'F'));
        }
    }
}
