package dev.quadrille.device.cpu.kernels;

import dev.quadrille.compiler.Counters;
import dev.quadrille.compiler.KernelCache;
import dev.quadrille.device.BinaryCache;
import dev.quadrille.device.cpu.codegen.FunctionSpec;
import dev.quadrille.device.cpu.llvm.Llvm;
import dev.quadrille.device.cpu.llvm.NativeFunction;
import dev.quadrille.device.cpu.llvm.Target;
import java.util.concurrent.CompletableFuture;

/** A device's generated functions by specification. A new one compiles in the background while others are prepared. */
public final class FunctionCache {
    private final Target target;
    private final BinaryCache diskCache;
    private final KernelCache<FunctionSpec, CompletableFuture<NativeFunction>> functions;

    public FunctionCache(Target target, BinaryCache diskCache, Counters counters) {
        this.target = target;
        this.diskCache = diskCache;
        this.functions = new KernelCache<>(counters);
    }

    public Target getTarget() {
        return target;
    }

    public CompletableFuture<NativeFunction> get(FunctionSpec spec) {
        return functions.get(spec, _ -> Llvm.getInstance().loadAsync(spec, target, diskCache));
    }

    public boolean contains(FunctionSpec spec) {
        return functions.contains(spec);
    }

    public void clear() {
        functions.clear();
    }
}
