package dev.quadrille.device.cpu.llvm;

import dev.quadrille.device.BinaryCache;
import java.lang.ref.Cleaner;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/** The process's LLVM instance: compiles modules on background threads, with a disk cache, and links them. */
public final class Llvm {
    /** The system property with feature overrides for the host, such as {@code -avx512f}. */
    public static final String FEATURES_PROPERTY = "quadrille.cpu.features";

    /** Part of each disk cache key. Change it with the library's version or the options of {@link ObjectCompiler}. */
    private static final String COMPILER_VERSION = "20.1.7-1";

    /** The stack size that Clang requests for the code generator's recursion. */
    private static final long STACK_BYTES = 8 << 20;

    private static final int MAX_THREADS = 8;

    /** Calls into LLVM hold the read lock, so that the JVM's exit does not run the library's destructors under them. */
    private static final ReadWriteLock EXIT_LOCK = new ReentrantReadWriteLock();

    private static final ExecutorService THREADS = Executors.newFixedThreadPool(
            Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors()),
            Thread.ofPlatform()
                    .name("quadrille-llvm-", 0)
                    .daemon()
                    .stackSize(STACK_BYTES)
                    .factory());
    private static final Cleaner CLEANER = Cleaner.create();
    private static final AtomicBoolean PRELOAD_STARTED = new AtomicBoolean();
    private static volatile boolean exiting;
    private static volatile @Nullable Llvm instance;

    static {
        try {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                exiting = true;
                EXIT_LOCK.writeLock().lock();
                EXIT_LOCK.writeLock().unlock();
            }));
        } catch (IllegalStateException shutdownInProgress) {
            exiting = true;
        }
    }

    private final ObjectCompiler compiler;
    private final JitLinker linker;
    private final Target host;

    private Llvm() {
        LlvmApi api = new LlvmApi();
        compiler = new ObjectCompiler(api);
        linker = new JitLinker(api);
        host = new Target(
                        linker.getTriple(),
                        api.readAndFreeString(api.call("LLVMGetHostCPUName")),
                        api.readAndFreeString(api.call("LLVMGetHostCPUFeatures")))
                .withFeatures(System.getProperty(FEATURES_PROPERTY, ""));
    }

    /** Loads the library on first use. After a failure, the next call tries again. */
    public static synchronized Llvm getInstance() {
        if (instance == null) {
            instance = new Llvm();
        }
        return instance;
    }

    /** The library, if it has been loaded. It does not wait for a load in progress. */
    public static @Nullable Llvm findLoadedInstance() {
        return instance;
    }

    /** Loads the library on a background thread. A failure is left for the first kernel to report. */
    public static void preload() {
        if (PRELOAD_STARTED.compareAndSet(false, true)) {
            Future<?> _ =
                    THREADS.submit(() -> runUnlessExiting(() -> getInstance().runEmptyModule()));
            // Linking the downcall of kernels takes about as long as loading the library.
            THREADS.execute(NativeFunction::linkDowncall);
        }
    }

    /** The first compilation and the first call initialize about 30 ms of state. */
    private void runEmptyModule() {
        String symbol = NativeFunction.ENTRY_POINT + "_empty";
        byte[] object = compiler.compile("define void @" + symbol + "(ptr %arguments) { ret void }", host, true);
        new NativeFunction(linker.acquire(symbol, object)).call(new long[0]);
        linker.release(symbol);
    }

    public Target getHost() {
        return host;
    }

    /** The number of object files that are linked into the process. */
    public int getLinkedObjectCount() {
        return linker.getObjectCount();
    }

    /** Verifies and compiles a module for any target, without linking it. */
    public byte[] compile(ModuleSource module, Target target) {
        return compiler.compile(module.emit(target), target, module.isOptimized());
    }

    /** Starts to emit, compile and link a module. */
    public CompletableFuture<NativeFunction> loadAsync(ModuleSource module, Target target, BinaryCache diskCache) {
        CompletableFuture<NativeFunction> result = new CompletableFuture<>();
        THREADS.execute(() -> {
            EXIT_LOCK.readLock().lock();
            try {
                load(module, target, diskCache, result);
            } catch (RuntimeException | Error failure) {
                result.completeExceptionally(failure);
            } finally {
                EXIT_LOCK.readLock().unlock();
            }
        });
        return result;
    }

    /** Completes {@code result} before it writes to the disk cache, so that the caller does not wait for the file. */
    private void load(
            ModuleSource module, Target target, BinaryCache diskCache, CompletableFuture<NativeFunction> result) {
        String source = module.emit(target);
        String digest =
                BinaryCache.computeDigest(COMPILER_VERSION + " " + module.isOptimized() + " " + target + "\n" + source);
        // All objects share one symbol table, so each entry point is named after its module.
        String symbol = NativeFunction.ENTRY_POINT + "_" + digest;
        Optional<byte[]> cached = diskCache.find(digest);
        byte[] object = cached.orElseGet(() -> compiler.compile(
                source.replace("@" + NativeFunction.ENTRY_POINT + "(", "@" + symbol + "("),
                target,
                module.isOptimized()));
        NativeFunction function = new NativeFunction(linker.acquire(symbol, object));
        CLEANER.register(function, () -> runUnlessExiting(() -> linker.release(symbol)));
        result.complete(function);
        if (cached.isEmpty()) {
            diskCache.store(digest, object);
        }
    }

    private static void runUnlessExiting(Runnable work) {
        EXIT_LOCK.readLock().lock();
        try {
            if (!exiting) {
                work.run();
            }
        } finally {
            EXIT_LOCK.readLock().unlock();
        }
    }
}
