package dev.quadrille.io.format;

import dev.quadrille.session.Progress;
import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** Processes the blocks of a file in parallel. If several fail, the failure with the lowest index is thrown. */
public final class ParallelBlocks {
    private static final ThreadFactory THREAD_FACTORY =
            Thread.ofPlatform().name("quadrille-file-", 1).daemon().factory();

    /** The processing of one block. */
    @FunctionalInterface
    public interface Task {
        void run() throws IOException;
    }

    /** Creates the task for each block. Calls are serialized and in index order. */
    @FunctionalInterface
    public interface TaskFactory {
        Task get(int index) throws IOException;
    }

    private final InputFile file;
    private final int blockCount;
    private final TaskFactory taskFactory;
    private final Thread caller = Thread.currentThread();
    private int nextIndex;
    private int failedIndex = Integer.MAX_VALUE;
    private @Nullable Throwable failure;

    private ParallelBlocks(InputFile file, int blockCount, TaskFactory taskFactory) {
        this.file = file;
        this.blockCount = blockCount;
        this.taskFactory = taskFactory;
    }

    /** Returns or throws only after every worker has stopped, so the caller can then release their output memory. */
    public static void run(InputFile file, int blockCount, TaskFactory taskFactory) throws IOException {
        ParallelBlocks blocks = new ParallelBlocks(file, blockCount, taskFactory);
        try (Progress progress = file.startProgress(blockCount);
                ExecutorService workers = Executors.newThreadPerTaskExecutor(THREAD_FACTORY)) {
            for (int i = 1; i < Math.min(blockCount, Runtime.getRuntime().availableProcessors()); i++) {
                workers.execute(() -> blocks.runTasks(progress));
            }
            blocks.runTasks(progress);
        }
        if (blocks.failure == null) {
            return;
        }
        switch (blocks.failure) {
            case IOException checked -> throw checked;
            case RuntimeException unchecked -> throw unchecked;
            case Throwable error -> throw (Error) error;
        }
    }

    private void runTasks(Progress progress) {
        int index = 0;
        try {
            while (true) {
                Task task;
                synchronized (this) {
                    if (nextIndex == blockCount || failure != null) {
                        return;
                    }
                    index = nextIndex++;
                    file.checkInterrupt(caller);
                    task = taskFactory.get(index);
                }
                task.run();
                progress.advance();
            }
        } catch (IOException | RuntimeException | Error thrown) {
            recordFailure(index, thrown);
        }
    }

    private synchronized void recordFailure(int index, Throwable thrown) {
        if (index < failedIndex) {
            failedIndex = index;
            failure = thrown;
        }
    }
}
