package dev.quadrille.device.gpu.emitter;

import java.util.ArrayList;
import java.util.List;

/** The commands of one kernel, in the order in which templates add them. */
public final class CommandList {
    private final GpuCapabilities hardware;
    private final List<GpuCommand> commands = new ArrayList<>();
    private int scratchCount;

    public CommandList(GpuCapabilities hardware) {
        this.hardware = hardware;
    }

    public GpuCapabilities hardware() {
        return hardware;
    }

    public KernelSourceBuilder newSource() {
        return new KernelSourceBuilder(hardware, hardware.groupSize());
    }

    public BufferRef addScratch(long bytes) {
        return new BufferRef.Scratch(scratchCount++, bytes);
    }

    public void add(GpuCommand command) {
        commands.add(command);
    }

    public List<GpuCommand> commands() {
        return commands;
    }

    public int scratchCount() {
        return scratchCount;
    }
}
