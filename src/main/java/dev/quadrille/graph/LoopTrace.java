package dev.quadrille.graph;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The tracing of a loop's function on one thread: the function runs once, on symbolic parameters. Traces may nest. */
public final class LoopTrace {
    private static final ThreadLocal<@Nullable LoopTrace> INNERMOST = new ThreadLocal<>();

    /** The number of traces in progress on all threads, which saves the thread-local lookup when there is none. */
    private static final AtomicInteger ACTIVE_COUNT = new AtomicInteger();

    private final String operation;
    private final Node index;
    private final @Nullable LoopTrace parent;

    /** Null for the trace of a loop. For that of a block, it receives each symbolic node when it is created. */
    private final @Nullable Consumer<Node> blockObserver;

    private LoopTrace(String operation, Node index, @Nullable Consumer<Node> blockObserver) {
        this.operation = operation;
        this.index = index;
        this.parent = findCurrent();
        this.blockObserver = blockObserver;
    }

    /** The innermost trace of this thread, if there is one. */
    public static @Nullable LoopTrace findCurrent() {
        return ACTIVE_COUNT.get() == 0 ? null : INNERMOST.get();
    }

    /** Calls {@code function} on a symbolic index and on symbolic nodes with the shapes, types and devices of {@code states}. */
    public static TracedFunction.Closure trace(
            String operation, List<Node> states, BiFunction<Node, List<Node>, List<Node>> function) {
        Node index = createParameter(LoopDefinition.createIndex(states, 0));
        List<Node> parameters = states.stream().map(LoopTrace::createParameter).toList();
        return new LoopTrace(operation, index, null).run(() -> {
            List<Node> results = function.apply(index, parameters);
            return TracedFunction.extract(LoopDefinition.joinArguments(index, parameters, List.of()), results);
        });
    }

    /**
     * Calls {@code function} on a symbolic block of a distributed matrix, with the shape, type and device of {@code template}.
     *
     * @param observer receives each symbolic node that this thread creates meanwhile
     */
    public static <T> T traceBlock(
            String operation, Node template, Consumer<Node> observer, Function<Node, T> function) {
        Node index = createParameter(LoopDefinition.createIndex(List.of(template), 0));
        return new LoopTrace(operation, index, observer).run(() -> function.apply(createParameter(template)));
    }

    static void reportNode(Node symbolic) {
        LoopTrace current = findCurrent();
        if (current != null && current.blockObserver != null) {
            current.blockObserver.accept(symbolic);
        }
    }

    private <T> T run(Supplier<T> action) {
        ACTIVE_COUNT.incrementAndGet();
        INNERMOST.set(this);
        try {
            return action.get();
        } finally {
            INNERMOST.set(parent);
            ACTIVE_COUNT.decrementAndGet();
        }
    }

    /** Mixes the indices of the loops that are being traced into the random {@code key}, so that it differs in each iteration. */
    public static Node mixIndices(Node key) {
        Node mixed = key;
        for (LoopTrace trace = findCurrent(); trace != null; trace = trace.parent) {
            mixed = Elementwise.apply(Op.RANDOM_BITS, mixed, Elementwise.cast(trace.index, DType.U64));
        }
        return mixed;
    }

    /** Throws if this thread is tracing a loop and the matrix to write to was created outside it, in {@code creator}. */
    public static void checkWritable(@Nullable LoopTrace creator) {
        LoopTrace current = findCurrent();
        if (current != null && !current.equals(creator)) {
            if (current.blockObserver != null) {
                throw new QuadrilleException(
                        ErrorCode.UNSUPPORTED,
                        current.operation,
                        "the function writes to a matrix that was created outside it, but it runs only on the driver, to be traced; return a sum from sumOver instead");
            }
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED,
                    current.operation,
                    "the body writes to a matrix that was created outside it, but the body runs only once, to be compiled;"
                            + " make that matrix part of the state, or use iterate");
        }
    }

    /** The error for an attempt to evaluate a symbolic node. */
    public static QuadrilleException createReadError() {
        LoopTrace current = findCurrent();
        if (current != null && current.blockObserver != null) {
            return new QuadrilleException(
                    ErrorCode.UNSUPPORTED,
                    current.operation,
                    "the function needs the elements of its block, as item, print, filterRows and the solvers do, but it runs only on the driver, to be traced;"
                            + " use where instead of a branch, or filterRows of the distributed matrix");
        }
        return current == null
                ? new QuadrilleException(
                        ErrorCode.UNSUPPORTED,
                        "eval",
                        "this matrix was created in the body of forLoop, whileLoop or scan and has no value outside it;"
                                + " return it as part of the state, or use iterate")
                : new QuadrilleException(
                        ErrorCode.UNSUPPORTED,
                        current.operation,
                        "the body needs the value of a matrix that depends on the state or the index, but the body runs only"
                                + " once, to be compiled; use where instead of a branch, or use iterate, whose body may"
                                + " read values, print and call any solver");
    }

    private static Node createParameter(Node template) {
        return new Node(
                template.device(),
                template.dtype(),
                template.rows(),
                template.cols(),
                new Operation.LoopParameter(),
                List.of());
    }
}
