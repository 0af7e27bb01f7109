package dev.quadrille.device.gpu;

import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.compiler.Counters;
import dev.quadrille.device.gpu.emitter.KernelDialect;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ParallelBuildTest {
    private final GpuDriver stub = ((GpuDevice) StubDriver.createDevice(KernelDialect.CUDA)).driver();
    private final Counters counters = new Counters();

    @Test
    void missingProgramsAreBuiltConcurrentlyAndOnce() {
        Map<String, CompletableFuture<Boolean>> started =
                Map.of("a", new CompletableFuture<>(), "b", new CompletableFuture<>());
        ProgramCache cache = new ProgramCache(
                new InstrumentedDriver(stub, stub.hardware()) {
                    @Override
                    public Program build(String source) {
                        assertThat(started.get(source).complete(true)).isTrue();
                        started.values()
                                .forEach(other ->
                                        other.orTimeout(60, TimeUnit.SECONDS).join());
                        return super.build(source);
                    }
                },
                counters);
        assertThat(cache.getAll(List.of("a", "b", "a"))).containsOnlyKeys("a", "b");
        assertThat(cache.getAll(List.of("b"))).containsOnlyKeys("b");
        assertThat(counters.compiles()).isEqualTo(2);
    }

    @Test
    void failedBuildThrowsAndOtherProgramsAreCached() {
        ProgramCache cache = new ProgramCache(
                new InstrumentedDriver(stub, stub.hardware()) {
                    @Override
                    public Program build(String source) {
                        if (source.equals("invalid")) {
                            throw new QuadrilleException(ErrorCode.COMPILER_FAILURE, "build", "syntax error");
                        }
                        return super.build(source);
                    }
                },
                counters);
        assertFails(ErrorCode.COMPILER_FAILURE, () -> cache.getAll(List.of("invalid", "valid")), "syntax error");
        assertThat(cache.contains("valid")).isTrue();
        assertThat(cache.contains("invalid")).isFalse();
    }
}
