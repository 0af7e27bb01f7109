package dev.quadrille.device.gpu;

import dev.quadrille.compiler.Counters;
import dev.quadrille.device.Device;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import java.util.ArrayList;
import java.util.List;

/** A driver that reports the given hardware, records the sources that it is given, and runs nothing. */
class SourceRecordingDriver extends InstrumentedDriver {
    private final List<String> sources = new ArrayList<>();

    SourceRecordingDriver(GpuCapabilities hardware) {
        super(((GpuDevice) StubDriver.createDevice(hardware.dialect())).driver(), hardware);
    }

    Device createDevice() {
        return new GpuDevice("stub", this, GpuFixture.createEmptyTuningCache(), new Counters());
    }

    List<String> getSources() {
        return sources;
    }

    @Override
    public Program build(String source) {
        sources.add(source);
        return super.build(source);
    }
}
