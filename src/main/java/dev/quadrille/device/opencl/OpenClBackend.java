package dev.quadrille.device.opencl;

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
import java.io.File;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The devices of every installed OpenCL platform. */
public final class OpenClBackend implements Backend {
    static final String KIND = "opencl";

    /** The files of DRM, AMD, WSL, NVIDIA, Tegra, Arm, Qualcomm and Vivante drivers. */
    private static final Pattern GPU_DEVICE_FILE = Pattern.compile("dri|kfd|dxg|(?:nv(?!me|ram)|mali|kgsl|galcore).*");

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public List<Candidate> candidates() {
        return OpenClInfo.listDevices().stream()
                .map(info -> new Candidate(info.description(), info.isDefaultCandidate()))
                .toList();
    }

    /** Only a GPU is eligible, and on Linux its driver needs a device file. */
    @Override
    public boolean mayHaveDefaultDevice() {
        String[] names = System.getProperty("os.name").equals("Linux") ? new File("/dev").list() : null;
        return names == null || Stream.of(names).anyMatch(GPU_DEVICE_FILE.asMatchPredicate());
    }

    @Override
    public Device start(int index, String name, Counters counters) {
        OpenClInfo info = OpenClInfo.listDevices().get(index);
        // PoCL has its own cache, and compiles a kernel a second time when its binary is requested.
        GpuDriver driver = new OpenClDriver(info, info.isGpu() ? BinaryCache.ofUser("kernels") : null);
        return new GpuDevice(name, driver, TuningCache.openUserCache(info.identity()), counters);
    }

    @Override
    public String generateSource(Kernel kernel) {
        return TemplateSelector.formatSource(kernel, GpuCapabilities.createTypical(KernelDialect.OPENCL));
    }
}
