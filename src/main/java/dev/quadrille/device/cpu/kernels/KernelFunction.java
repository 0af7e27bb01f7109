package dev.quadrille.device.cpu.kernels;

import dev.quadrille.device.cpu.codegen.FunctionSpec;
import dev.quadrille.device.cpu.llvm.NativeFunction;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A function that a kernel calls. Creating it compiles nothing, so a kernel can be described without running. */
public final class KernelFunction {
    private final FunctionSpec spec;
    private @Nullable CompletableFuture<NativeFunction> compilation;

    private @Nullable NativeFunction compiled;
    private @Nullable BiConsumer<NativeFunction, long[]> recorder;

    KernelFunction(FunctionSpec spec) {
        this.spec = spec;
    }

    public FunctionSpec getSpec() {
        return spec;
    }

    public void startCompilation(FunctionCache cache) {
        compilation = cache.get(spec);
    }

    /** Runs the function, once its compilation has ended. */
    void call(long[] arguments) {
        NativeFunction function = compiled != null ? compiled : awaitCompilation();
        if (recorder == null) {
            function.call(arguments);
        } else {
            recorder.accept(function, arguments);
        }
    }

    private NativeFunction awaitCompilation() {
        try {
            NativeFunction function = Objects.requireNonNull(compilation).join();
            compiled = function;
            return function;
        } catch (CompletionException failure) {
            throw new QuadrilleException(
                    ErrorCode.COMPILER_FAILURE, "cpu", "cannot compile a kernel: " + failure.getCause(), failure);
        }
    }

    /** Makes {@link #call} pass the function and its arguments to {@code newRecorder} instead of running it. */
    void setRecorder(BiConsumer<NativeFunction, long[]> newRecorder) {
        recorder = newRecorder;
    }
}
