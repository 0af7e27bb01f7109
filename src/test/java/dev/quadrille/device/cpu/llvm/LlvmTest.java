package dev.quadrille.device.cpu.llvm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quadrille.device.BinaryCache;
import dev.quadrille.graph.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LlvmTest {
    private final Llvm llvm = Llvm.getInstance();

    /** Not a JUnit temporary directory, because entries are still being written when a test ends. */
    private final Path directory = Path.of("target", "test-kernels-" + System.nanoTime());

    @Test
    void corruptDiskCacheEntryIsRecompiled() throws IOException {
        assertThat(callFunction(loadConstantFunction(1))).isEqualTo(1);
        Path entry = awaitEntry();
        Files.write(entry, new byte[100]);

        assertThat(callFunction(loadConstantFunction(1))).isEqualTo(1);
    }

    @Test
    void unreachableFunctionsAreUnloadedAndCanBeLoadedAgain() throws InterruptedException {
        NativeFunction retained = loadConstantFunction(100);
        for (int value = 100; value < 120; value++) {
            assertThat(callFunction(loadConstantFunction(value))).isEqualTo(value);
        }
        int countBefore = llvm.getLinkedObjectCount();
        for (int attempt = 0; attempt < 200 && llvm.getLinkedObjectCount() > countBefore - 10; attempt++) {
            System.gc();
            Thread.sleep(10);
        }

        assertThat(llvm.getLinkedObjectCount()).isLessThanOrEqualTo(countBefore - 10);
        assertThat(callFunction(retained)).isEqualTo(100);
        assertThat(callFunction(loadConstantFunction(101))).isEqualTo(101);
    }

    @Test
    void invalidModuleThrowsWithoutAbortingProcess() {
        String useBeforeDefinition = "define i64 @kernel() {\n%a = add i64 %b, 1\n%b = add i64 1, 1\nret i64 %a\n}";

        for (String source : List.of("not a module", useBeforeDefinition)) {
            assertThatThrownBy(() -> llvm.compile(_ -> source, llvm.getHost()))
                    .hasFieldOrPropertyWithValue("code", ErrorCode.COMPILER_FAILURE);
        }
    }

    @Test
    void lastFeatureOverrideApplies() {
        Target target = new Target("x86_64-unknown-linux-gnu", "x86-64", "+avx,+avx2,+fma,-avx512f");

        assertThat(target.getVectorBytes()).isEqualTo(32);
        assertThat(target.withFeatures("-fma").hasFma()).isFalse();
        assertThat(target.withFeatures("-avx").getVectorBytes()).isEqualTo(16);
    }

    private NativeFunction loadConstantFunction(int value) {
        String source = "define void @kernel(ptr %arguments) {\nstore i64 " + value + ", ptr %arguments\nret void\n}";
        return llvm.loadAsync(_ -> source, llvm.getHost(), BinaryCache.inDirectory(directory))
                .join();
    }

    /** The entry is written after the function is returned. */
    private Path awaitEntry() throws IOException {
        Files.createDirectories(directory);
        while (true) {
            try (Stream<Path> files = Files.list(directory)) {
                Optional<Path> entry = files.filter(
                                file -> !file.getFileName().toString().startsWith("partial"))
                        .findFirst();
                if (entry.isPresent()) {
                    return entry.get();
                }
            }
            Thread.onSpinWait();
        }
    }

    private static long callFunction(NativeFunction function) {
        long[] arguments = new long[1];
        function.call(arguments);
        return arguments[0];
    }
}
