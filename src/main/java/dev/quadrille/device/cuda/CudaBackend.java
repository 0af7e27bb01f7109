package dev.quadrille.device.cuda;

import dev.quadrille.compiler.Counters;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.device.Backend;
import dev.quadrille.device.BinaryCache;
import dev.quadrille.device.Device;
import dev.quadrille.device.gpu.GpuDevice;
import dev.quadrille.device.gpu.GpuDriver;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.device.gpu.emitter.KernelDialect;
import dev.quadrille.device.gpu.templates.TemplateSelector;
import dev.quadrille.device.gpu.tuning.TuningCache;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** NVIDIA GPUs, in the driver's order, which puts the fastest first. */
public final class CudaBackend implements Backend {
    static final String KIND = "cuda";

    private final Supplier<CudaInstallation> loader;
    private @Nullable CudaInstallation installation;

    public CudaBackend() {
        this(CudaInstallation::load);
    }

    CudaBackend(Supplier<CudaInstallation> loader) {
        this.loader = loader;
    }

    static QuadrilleException createFailure(String detail) {
        return new QuadrilleException(ErrorCode.DEVICE_FAILURE, KIND, detail);
    }

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public List<Candidate> candidates() {
        CudaInstallation cudaInstallation = getInstallation();
        if (cudaInstallation.deviceCount() == 0) {
            throw createFailure("NVIDIA's driver lists no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES");
        }
        List<Candidate> candidates = IntStream.range(0, cudaInstallation.deviceCount())
                .map(cudaInstallation::getDeviceHandle)
                .mapToObj(device -> {
                    boolean isAvailable = cudaInstallation.findCompiler(device).isPresent();
                    return new Candidate(cudaInstallation.description(device), isAvailable, isAvailable);
                })
                .toList();
        if (candidates.stream().noneMatch(Candidate::available)) {
            throw createFailure(candidates.getFirst().description());
        }
        return candidates;
    }

    @Override
    public Device start(int index, String name, Counters counters) {
        GpuDriver driver = new CudaDriver(getInstallation(), index, BinaryCache.ofUser("kernels"));
        TuningCache tuningCache = TuningCache.openUserCache(
                driver.description() + "\nCUDA " + getInstallation().version());
        return new GpuDevice(name, driver, tuningCache, counters);
    }

    @Override
    public String generateSource(Kernel kernel) {
        return TemplateSelector.formatSource(kernel, GpuCapabilities.createTypical(KernelDialect.CUDA));
    }

    private synchronized CudaInstallation getInstallation() {
        if (installation == null) {
            installation = loader.get();
        }
        return installation;
    }
}
