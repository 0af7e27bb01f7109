package dev.quadrille.device.gpu;

import dev.quadrille.compiler.Counters;
import dev.quadrille.device.Backend;
import dev.quadrille.device.Device;
import dev.quadrille.device.cuda.CudaBackend;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.device.gpu.tuning.TuningCache;
import dev.quadrille.device.opencl.OpenClBackend;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.testing.Prerequisites;

/** A device on which to test the templates. */
enum GpuFixture {
    OPENCL(new OpenClBackend()),
    CUDA(new CudaBackend());

    private final Backend backend;
    private final Counters counters = new Counters();
    private GpuDriver driver;
    private Device genericDevice;
    private Device specializingDevice;

    GpuFixture(Backend backend) {
        this.backend = backend;
    }

    /** An empty tuning cache, independent of the user's tuned settings. */
    static TuningCache createEmptyTuningCache() {
        return TuningCache.openUserCache("no device");
    }

    Counters counters() {
        return counters;
    }

    /** The device with default settings, on which small loop nests run the generic kernel. */
    Device getGenericDevice() {
        ensureStarted();
        return genericDevice;
    }

    /** The device that specializes at every size, so that small tests cover the code that large matrices run. */
    Device getSpecializingDevice() {
        ensureStarted();
        return specializingDevice;
    }

    GpuDriver driver() {
        ensureStarted();
        return driver;
    }

    private void ensureStarted() {
        if (driver != null) {
            return;
        }
        try {
            backend.candidates();
        } catch (QuadrilleException absent) {
            if (this == OPENCL) {
                Prerequisites.require(false, "An OpenCL driver");
            }
            Prerequisites.requireHardware(false, "CUDA GPU");
        }
        driver = ((GpuDevice) backend.start(0, backend.kind(), counters)).driver();
        genericDevice = new GpuDevice(backend.kind(), driver, createEmptyTuningCache(), counters);
        GpuCapabilities alwaysSpecializing = driver.hardware().withSpecializationThreshold(1);
        specializingDevice = new GpuDevice(
                backend.kind(), new InstrumentedDriver(driver, alwaysSpecializing), createEmptyTuningCache(), counters);
    }
}
