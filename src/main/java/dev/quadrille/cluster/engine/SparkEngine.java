package dev.quadrille.cluster.engine;

import dev.quadrille.cluster.program.BlockFunction;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.blocks.PackedBlock;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Output;
import dev.quadrille.session.Progress;
import dev.quadrille.toolbox.ArgumentChecks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.spark.SparkJobInfo;
import org.apache.spark.SparkStageInfo;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.CollectionAccumulator;

/** A Spark context with the sizes of blocks and partitions. It runs jobs with a progress bar, and cancels them on an interrupt. */
public final class SparkEngine {
    private static final long POLL_MILLIS = 100;
    private static final int MAX_PRINTED_NOTICES = 10;
    private static final long MAX_INLINE_BYTES = 64 << 10;

    /** A matrix that is smaller than this many full partitions is still divided into this many. */
    private static final int MIN_PARTITIONS = 8;

    private final JavaSparkContext context;
    private final long blockBytes;
    private final long maxPartitionBytes;
    private final Map<Node, Broadcast<PackedBlock>> broadcasts = Collections.synchronizedMap(new WeakHashMap<>());

    /** What the file readers on the executors have reported since the last job. */
    private final CollectionAccumulator<String> notices;

    private final Set<String> reportedNotices = new HashSet<>();

    public SparkEngine(JavaSparkContext context) {
        this.notices = context.sc().collectionAccumulator();
        this.context = context;
        this.blockBytes = readSize("spark.quadrille.blockBytes", "4m");
        this.maxPartitionBytes = readSize("spark.quadrille.partitionBytes", "128m");
    }

    public String getMaster() {
        return context.master();
    }

    JavaSparkContext getContext() {
        requireActive("spark");
        return context;
    }

    CollectionAccumulator<String> getNotices() {
        return notices;
    }

    long getBlockBytes() {
        return blockBytes;
    }

    /** It does not depend on the executors, so that a result has the same bits on a cluster of any size. */
    long computePartitionBytes(long totalBytes) {
        return Math.min(Math.max(Math.ceilDiv(totalBytes, MIN_PARTITIONS), blockBytes), maxPartitionBytes);
    }

    ShippedFunction ship(BlockFunction function) {
        List<ShippedFunction.Capture> captures = new ArrayList<>();
        for (Node node : function.captures()) {
            captures.add(
                    node.bytes() <= MAX_INLINE_BYTES
                            ? new ShippedFunction.InlineCapture(PackedBlock.pack(Matrix.of(node)))
                            : new ShippedFunction.BroadcastCapture(broadcasts.computeIfAbsent(
                                    node, _ -> getContext().broadcast(PackedBlock.pack(Matrix.of(node))))));
        }
        return new ShippedFunction(
                function.program(),
                captures,
                Math.max(1, 2 * blockBytes / function.program().peakRowBytes()));
    }

    /** Runs a job, and returns the elements of {@code rdd} in order. */
    <T> List<T> collect(String operation, JavaRDD<T> rdd) {
        requireActive(operation);
        Interrupts.throwIfInterrupted(operation);
        JavaFutureAction<List<T>> job = rdd.collectAsync();
        try (Progress progress = Progress.start(operation, rdd.getNumPartitions())) {
            for (int reportedCount = 0; ; ) {
                try {
                    List<T> elements = job.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
                    printNotices();
                    return elements;
                } catch (TimeoutException _) {
                    for (int count = countCompletedTasks(job); reportedCount < count; reportedCount++) {
                        progress.advance();
                    }
                }
            }
        } catch (InterruptedException _) {
            throw Interrupts.createError(operation);
        } catch (ExecutionException failure) {
            throw translateFailure(operation, failure);
        } finally {
            if (!job.isDone()) {
                job.cancel(true);
            }
        }
    }

    /** Each pass over a file reports its notices again, and they are printed once. */
    private synchronized void printNotices() {
        List<String> unreported =
                notices.value().stream().filter(reportedNotices::add).toList();
        notices.reset();
        unreported.stream().sorted().limit(MAX_PRINTED_NOTICES).forEach(Output.current()::print);
        if (unreported.size() > MAX_PRINTED_NOTICES) {
            Output.current().print("load: " + (unreported.size() - MAX_PRINTED_NOTICES) + " more notices were omitted");
        }
    }

    private int countCompletedTasks(JavaFutureAction<?> job) {
        SparkJobInfo info = job.jobIds().isEmpty()
                ? null
                : context.statusTracker().getJobInfo(job.jobIds().getLast());
        SparkStageInfo stage = info == null
                ? null
                : context.statusTracker()
                        .getStageInfo(IntStream.of(info.stageIds()).max().orElse(0));
        return stage == null ? 0 : stage.numCompletedTasks();
    }

    private static QuadrilleException translateFailure(String operation, ExecutionException failure) {
        Throwable sparkFailure = Objects.requireNonNullElse(failure.getCause(), failure);
        for (Throwable cause = sparkFailure; cause != null; cause = cause.getCause()) {
            if (cause instanceof QuadrilleException original) {
                return new QuadrilleException(original.code(), original.operation(), original.detail(), sparkFailure);
            }
        }
        String reason =
                String.valueOf(sparkFailure.getMessage()).lines().findFirst().orElse("");
        return new QuadrilleException(
                ErrorCode.DEVICE_FAILURE, operation, "the Spark job failed: " + reason, sparkFailure);
    }

    private void requireActive(String operation) {
        if (context.sc().isStopped()) {
            throw new QuadrilleException(
                    ErrorCode.DEVICE_FAILURE,
                    operation,
                    "the Spark session has stopped; call connectSpark, and load the matrix again");
        }
    }

    private long readSize(String key, String defaultValue) {
        long bytes = context.getConf().getSizeAsBytes(key, defaultValue);
        return ArgumentChecks.requireInRange("connectSpark", key, bytes, 1, 1 << 30);
    }
}
