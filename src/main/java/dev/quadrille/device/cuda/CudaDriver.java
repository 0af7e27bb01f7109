package dev.quadrille.device.cuda;

import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.device.BinaryCache;
import dev.quadrille.device.Executable;
import dev.quadrille.device.Factorizer;
import dev.quadrille.device.FftLibrary;
import dev.quadrille.device.Memory;
import dev.quadrille.device.gpu.GpuDriver;
import dev.quadrille.device.gpu.GpuHeap;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The driver of one NVIDIA GPU. */
final class CudaDriver implements GpuDriver {

    private final CudaInstallation installation;
    private final int device;
    private final Nvrtc compiler;
    private final BinaryCache binaries;
    private final GpuCapabilities hardware;
    private final String description;
    private final String compilerIdentity;
    private final CudaStream stream;
    private final CudaEventTimer timer;
    private final PinnedTransfers transfers;
    private final Optional<Cublas> blas;
    private final long initialFreeBytes;
    private final GpuHeap heap;
    private @Nullable Factorizer solver;
    private @Nullable FftLibrary fft;
    private boolean hasSearchedForFft;

    CudaDriver(CudaInstallation installation, int index, BinaryCache binaries) {
        this.installation = installation;
        this.binaries = binaries;
        device = installation.getDeviceHandle(index);
        hardware = installation.hardware(device);
        description = installation.description(device);
        compiler = installation
                .findCompiler(device)
                .orElseThrow(
                        () -> CudaBackend.createFailure(installation.description(installation.getDeviceHandle(index))));
        compilerIdentity = "NVRTC " + compiler.version() + compiler.options(hardware.capability());
        stream = new CudaStream(installation.cuda(), device);
        timer = new CudaEventTimer(stream);
        transfers = new PinnedTransfers(stream);
        blas = installation.findBlas(device).map(symbols -> new Cublas(stream, timer, symbols));
        try (Arena arena = Arena.ofConfined()) {
            initialFreeBytes = stream.cuda().getLong("cuMemGetInfo_v2", arena.allocate(ValueLayout.JAVA_LONG));
        }
        heap = new GpuHeap(stream, initialFreeBytes);
    }

    @Override
    public GpuCapabilities hardware() {
        return hardware;
    }

    @Override
    public String description() {
        return description;
    }

    @Override
    public long defaultBudget() {
        return initialFreeBytes / 10 * 9;
    }

    @Override
    public boolean sharesHostMemory() {
        return installation.isIntegrated(device);
    }

    @Override
    public GpuHeap heap() {
        return heap;
    }

    @Override
    public void write(Memory target, long byteOffset, MemorySegment source) {
        transfers.write(GpuHeap.getAddress(target) + byteOffset, source);
    }

    @Override
    public void read(Memory source, long byteOffset, MemorySegment target) {
        transfers.read(GpuHeap.getAddress(source) + byteOffset, target);
    }

    @Override
    public void copy(Memory source, Memory target, long byteOffset, long bytes) {
        stream.cuda()
                .call(
                        "cuMemcpyDtoDAsync_v2",
                        GpuHeap.getAddress(target) + byteOffset,
                        GpuHeap.getAddress(source),
                        bytes,
                        stream.handle());
    }

    @Override
    public void finish() {
        stream.finish();
    }

    @Override
    public double secondsOf(Runnable action) {
        return timer.measureSeconds(action);
    }

    @Override
    public Program build(String source) {
        String key = compilerIdentity + "\n" + source;
        byte[] binary = binaries.find(key).orElseGet(() -> {
            byte[] compiled = compiler.compile(source, hardware.capability());
            binaries.store(key, compiled);
            return compiled;
        });
        return new CudaProgram(stream, timer, binary);
    }

    @Override
    public Optional<Executable> prepareLibraryMatmul(Matmul matmul) {
        return blas.filter(library -> Cublas.supports(matmul)).map(library -> library.prepare(matmul));
    }

    /** Loads cuSOLVER on first use, because loading takes a second or more. */
    @Override
    public Optional<Factorizer> factorizer() {
        if (solver == null && blas.isPresent()) {
            solver = installation
                    .findSolver(device)
                    .map(symbols -> new Cusolver(stream, transfers, blas.get(), symbols))
                    .orElse(null);
        }
        return Optional.ofNullable(solver);
    }

    /** Searches for cuFFT once, on first use. */
    @Override
    public Optional<FftLibrary> findFftLibrary() {
        if (!hasSearchedForFft) {
            fft = installation
                    .findFft(device)
                    .map(symbols -> new Cufft(stream, timer, symbols))
                    .orElse(null);
            hasSearchedForFft = true;
        }
        return Optional.ofNullable(fft);
    }
}
