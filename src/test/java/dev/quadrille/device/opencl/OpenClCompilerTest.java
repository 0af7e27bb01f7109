package dev.quadrille.device.opencl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quadrille.device.BinaryCache;
import dev.quadrille.device.Memory;
import dev.quadrille.device.gpu.GpuDriver;
import dev.quadrille.device.gpu.GpuHeap;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.testing.Devices;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenClCompilerTest {
    private static final String SOURCE = "__kernel void run(__global int* slab, long at) { slab[at] = 42; }";

    @TempDir
    Path directory;

    private OpenClInfo info;
    private GpuDriver driver;

    @BeforeEach
    void start() {
        Devices.requireDevice("opencl");
        info = OpenClInfo.listDevices().getFirst();
        driver = new OpenClDriver(info, BinaryCache.inDirectory(directory));
    }

    @Test
    void cachedBinaryIsUsedAndInvalidBinaryIsReplaced() {
        BinaryCache binaries = BinaryCache.inDirectory(directory);
        String prefix = info.identity() + "\n" + info.buildOptions() + "\n";
        binaries.store(prefix + SOURCE, new byte[64]);
        assertThat(buildAndRun(SOURCE)).isEqualTo(42);

        binaries.store(
                prefix + "no source at all", binaries.find(prefix + SOURCE).orElseThrow());
        assertThat(buildAndRun("no source at all")).isEqualTo(42);
    }

    @Test
    void oversizedBufferIsOutOfMemory() {
        assertThatThrownBy(() -> driver.heap().allocate(1L << 50))
                .isInstanceOfSatisfying(
                        QuadrilleException.class,
                        error -> assertThat(error.code()).isEqualTo(ErrorCode.OUT_OF_MEMORY));
    }

    private int buildAndRun(String source) {
        Memory buffer = driver.heap().allocate(Integer.BYTES);
        GpuDriver.Program program = driver.build(source);
        program.launch(1, 1, 1, new Memory[] {buffer}, new long[] {GpuHeap.getSlabOffset(buffer) / Integer.BYTES});
        int[] result = new int[1];
        driver.read(buffer, 0, MemorySegment.ofArray(result));
        program.release();
        buffer.free();
        return result[0];
    }
}
