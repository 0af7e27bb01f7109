package dev.quadrille.device.cpu;

import dev.quadrille.compiler.Counters;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.device.Backend;
import dev.quadrille.device.BinaryCache;
import dev.quadrille.device.Device;
import dev.quadrille.device.cpu.kernels.KernelContext;
import dev.quadrille.device.cpu.llvm.Llvm;
import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.device.cpu.runtime.ThreadPool;
import java.util.List;

/** The processor that the JVM runs on. */
public final class CpuBackend implements Backend {
    @Override
    public String kind() {
        return "cpu";
    }

    @Override
    public List<Candidate> candidates() {
        return List.of(new Candidate(describe(Runtime.getRuntime().availableProcessors()), true));
    }

    @Override
    public Device start(int index, String name, Counters counters) {
        ThreadPool pool = new ThreadPool(Runtime.getRuntime().availableProcessors());
        return new CpuDevice(name, counters, () -> Llvm.getInstance().getHost(), BinaryCache.ofUser("kernels"), pool);
    }

    @Override
    public String generateSource(Kernel kernel) {
        Target target = Llvm.getInstance().getHost();
        KernelContext context = new KernelContext(target, new ThreadPool(1));
        CpuDevice.createExecutable(kernel, context);
        StringBuilder text = new StringBuilder();
        context.getFunctions()
                .forEach(function -> text.append(function.getSpec().emit(target)));
        return text.isEmpty() ? "; a library call, with no generated code\n" : text.toString();
    }

    static String describe(int threadCount) {
        return System.getProperty("os.arch") + ", " + threadCount + (threadCount == 1 ? " thread" : " threads");
    }
}
