package dev.quadrille.device.cpu.kernels;

import dev.quadrille.device.cpu.codegen.FunctionSpec;
import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.device.cpu.runtime.ThreadPool;
import dev.quadrille.graph.DType;
import java.util.ArrayList;
import java.util.List;

/** What the parts of one kernel share while it is prepared. It collects the functions that they call. */
public final class KernelContext {
    private final Target target;
    private final ThreadPool pool;
    private final List<KernelFunction> functions = new ArrayList<>();

    private boolean hasParallelWork;

    public KernelContext(Target target, ThreadPool pool) {
        this.target = target;
        this.pool = pool;
    }

    public List<KernelFunction> getFunctions() {
        return functions;
    }

    public ThreadPool getPool() {
        return pool;
    }

    /** Whether a fused kernel that was prepared in this context is large enough for several threads. */
    public boolean hasParallelWork() {
        return hasParallelWork;
    }

    void recordWork(long taskCount, double work) {
        hasParallelWork |= ThreadPool.isParallel(taskCount, work);
    }

    Target getTarget() {
        return target;
    }

    /** The number of elements of {@code type} in one vector register. */
    int getRegisterLanes(DType type) {
        return target.getVectorBytes() / type.bytes();
    }

    KernelFunction addFunction(FunctionSpec spec) {
        functions.add(new KernelFunction(spec));
        return functions.getLast();
    }
}
