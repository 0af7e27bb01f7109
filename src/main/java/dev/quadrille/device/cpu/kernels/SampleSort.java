package dev.quadrille.device.cpu.kernels;

import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.device.cpu.codegen.DistributionSpec;
import dev.quadrille.device.cpu.codegen.SortArguments;
import dev.quadrille.device.cpu.runtime.NativeMemory;
import dev.quadrille.device.cpu.runtime.ThreadPool;
import dev.quadrille.device.cpu.runtime.Worker;
import dev.quadrille.graph.RankRange;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;

/**
 * Sorts a long row on all threads. A sample gives the bounds of the buckets. Each chunk of the row is grouped by bucket
 * in cache; then each bucket is gathered from the chunks, in their order, and sorted in cache.
 */
public final class SampleSort {
    /** Bounds the duration of a native call, and its scratch memory. */
    static final int MAX_CALL_KEYS = 1 << 17;

    /** The estimated cost of sorting one key, in additions of one vector lane. */
    static final double KEY_WORK = 32;

    /** The size of a chunk and the expected size of a bucket, whose planes fit in the L2 cache. */
    private static final int TASK_BYTES = 256 << 10;

    private static final int TASKS_PER_THREAD = 4;

    /** With more buckets, a chunk would have too few keys in each. */
    private static final int MAX_BUCKETS = 512;

    private static final int SAMPLES_PER_BUCKET = 16;
    private static final int SELECTION_SAMPLES = 2048;

    /** Four standard deviations of a rank's index in the sample. */
    private static final int SELECTION_MARGIN = (int) (2 * Math.sqrt(SELECTION_SAMPLES));

    /** A quantile needs two ranks. */
    private static final long MAX_SELECTED_RANKS = 2;

    private final Kernel.Sort sort;
    private final ThreadPool pool;
    private final KernelFunction quicksort;
    private final KernelFunction distribution;
    private final SortKeys spare;
    private final int keyBytes;
    private final int resultBytes;

    /** The keys of one bucket in a range of chunks. {@code rank} keys precede them in the sorted row. */
    private record Batch(int bucket, int firstChunk, int endChunk, long rank, long count) {}

    /** @param spare memory for one row */
    SampleSort(
            Kernel.Sort sort, ThreadPool pool, KernelFunction quicksort, KernelFunction distribution, SortKeys spare) {
        this.sort = sort;
        this.pool = pool;
        this.quicksort = quicksort;
        this.distribution = distribution;
        this.spare = spare;
        this.keyBytes = spare.keyBytes();
        this.resultBytes = sort.isArgsort() ? Long.BYTES : keyBytes;
    }

    /** The source of the indices that are sampled in a row of {@code keyCount} keys. */
    public static SplittableRandom createSampler(long keyCount) {
        return new SplittableRandom(keyCount);
    }

    static boolean isSelection(RankRange ranks) {
        return ranks.count() <= MAX_SELECTED_RANKS;
    }

    /**
     * Writes at least {@code ranks} of the sorted row to {@code result}.
     *
     * @param overflow memory for as many keys as {@code source}, which holds the buckets that are too large for one
     *     call. It may be the memory of {@code source} and, without positions, that of {@code result}.
     */
    void sort(SortKeys source, RankRange ranks, long result, long overflow) {
        Buckets buckets = isSelection(ranks) ? distributeAround(source, ranks) : distributeEvenly(source);
        List<Batch> batches = buckets.createBatches(ranks);
        SortKeys[] oversized = new SortKeys[buckets.bounds.length];
        for (int bucket = 0; bucket < oversized.length; bucket++) {
            long rank = buckets.starts[bucket];
            if (buckets.getSize(bucket) > MAX_CALL_KEYS
                    && !buckets.isConstant(bucket)
                    && buckets.overlaps(bucket, ranks)) {
                long indices = sort.isArgsort() ? result + rank * resultBytes : 0;
                oversized[bucket] =
                        new SortKeys(keyBytes, overflow + rank * keyBytes, indices, buckets.getSize(bucket));
            }
        }
        pool.run(batches.size(), KEY_WORK * source.count(), (worker, task) -> {
            Batch batch = batches.get(task);
            if (oversized[batch.bucket] != null) {
                buckets.gather(
                        batch, oversized[batch.bucket].slice(batch.rank - buckets.starts[batch.bucket], batch.count));
            } else {
                SortKeys keys = SortKeys.inScratch(worker, keyBytes, sort.isArgsort(), batch.count);
                buckets.gather(batch, keys);
                sortInCache(worker, keys, shift(ranks, batch.rank), result + batch.rank * resultBytes);
            }
        });
        for (int bucket = 0; bucket < oversized.length; bucket++) {
            long rank = buckets.starts[bucket];
            if (oversized[bucket] != null) {
                sort(oversized[bucket], shift(ranks, rank), result + rank * resultBytes, oversized[bucket].address());
            }
        }
    }

    /** A key that fills a bucket of the sample gets a bucket of its own, which needs no sorting. */
    private Buckets distributeEvenly(SortKeys source) {
        int bucketCount = Math.clamp(source.count() / getTaskKeys(source), 4, MAX_BUCKETS);
        IntToLongFunction sample = sortSample(source, bucketCount * SAMPLES_PER_BUCKET);
        long[] bounds = new long[bucketCount];
        int count = 0;
        for (int bucket = 1; bucket < bucketCount; bucket++) {
            long key = sample.applyAsLong(bucket * SAMPLES_PER_BUCKET);
            if (count == 0 || key > bounds[count - 1]) {
                bounds[count++] = key;
            } else if (key > (count == 1 ? getLowestKey() : bounds[count - 2] + 1)) {
                bounds[count - 1] = key - 1;
                bounds[count++] = key;
            }
        }
        bounds[count] = sort.type().highestBits();
        return new Buckets(source, Arrays.copyOf(bounds, count + 1), 0, count + 1);
    }

    /** Stores only a narrow bucket around {@code ranks}, unless that misses them or excludes too few keys. */
    private Buckets distributeAround(SortKeys source, RankRange ranks) {
        IntToLongFunction sample = sortSample(source, SELECTION_SAMPLES);
        int center = (int) ((double) ranks.start() / source.count() * SELECTION_SAMPLES);
        long highestKey = sort.type().highestBits();
        long low = center < SELECTION_MARGIN ? getLowestKey() : sample.applyAsLong(center - SELECTION_MARGIN);
        long high = center + SELECTION_MARGIN >= SELECTION_SAMPLES
                ? highestKey
                : sample.applyAsLong(center + SELECTION_MARGIN);
        long[] bounds = low == getLowestKey() ? new long[] {high, highestKey} : new long[] {low - 1, high, highestKey};
        int bucket = bounds.length - 2;
        Buckets buckets = new Buckets(source, bounds, bucket, bucket + 1);
        boolean holdsRanks = buckets.starts[bucket] <= Math.max(0, ranks.start())
                && Math.min(ranks.end(), source.count()) <= buckets.starts[bucket + 1];
        boolean isNarrow = buckets.isConstant(bucket) || buckets.getSize(bucket) <= source.count() / 2;
        return holdsRanks && isNarrow ? buckets : distributeEvenly(source);
    }

    /** Returns the key at each rank of a random sample, which is valid until the next distribution. */
    private IntToLongFunction sortSample(SortKeys source, int count) {
        SortKeys sample = new SortKeys(keyBytes, spare.address(), 0, count);
        SplittableRandom sampler = createSampler(source.count());
        for (int index = 0; index < count; index++) {
            sample.setKey(index, source.getKey(sampler.nextLong(source.count())));
        }
        SortKeys sorted = new SortKeys(resultBytes, spare.address() + (long) count * keyBytes, 0, count);
        sortInCache(pool.getCallerWorker(), sample, RankRange.all(count), sorted.address());
        return rank -> sort.isArgsort() ? sample.getKey(sorted.getKey(rank)) : sorted.getKey(rank);
    }

    private void sortInCache(Worker worker, SortKeys keys, RankRange ranks, long result) {
        quicksort.call(keys.createArguments(worker, sort.isArgsort(), ranks, result));
    }

    /** At least 1,024, so that a sample is a small part of the row. */
    private long getTaskKeys(SortKeys source) {
        long sharedKeys = source.count() / ((long) TASKS_PER_THREAD * pool.getThreadCount());
        return Math.clamp(sharedKeys, 1 << 10, TASK_BYTES / keyBytes);
    }

    private long getLowestKey() {
        return sort.type().lowestBits();
    }

    private static RankRange shift(RankRange ranks, long origin) {
        return new RankRange(ranks.start() - origin, ranks.end() - origin);
    }

    /** A row in the spare memory, where each chunk is grouped by bucket. */
    private final class Buckets {
        /** The inclusive upper bound of each bucket. */
        private final long[] bounds;

        /** The rank of each bucket's first key, followed by the number of keys. */
        private final long[] starts;

        private final long chunkKeys;

        /** For each chunk, the index in it at which each bucket ends. */
        private final int[][] ends;

        /** Distributes {@code source}, and stores the buckets from {@code storedStart} up to {@code storedEnd}. */
        Buckets(SortKeys source, long[] bounds, int storedStart, int storedEnd) {
            this.bounds = bounds;
            this.starts = new long[bounds.length + 1];
            this.chunkKeys = getTaskKeys(source);
            this.ends = new int[Math.toIntExact(Math.ceilDiv(source.count(), chunkKeys))][];
            pool.run(ends.length, KEY_WORK * source.count(), (worker, chunk) -> {
                long start = chunk * chunkKeys;
                SortKeys keys = source.slice(start, Math.min(chunkKeys, source.count() - start));
                ends[chunk] = distributeChunk(worker, keys, start, storedStart, storedEnd);
            });
            for (int[] chunkEnds : ends) {
                for (int bucket = 0; bucket < bounds.length; bucket++) {
                    starts[bucket + 1] += chunkEnds[bucket];
                }
            }
        }

        long getSize(int bucket) {
            return starts[bucket + 1] - starts[bucket];
        }

        /** Whether its bounds admit only one key, so that any part of it can be sorted alone. */
        boolean isConstant(int bucket) {
            return bounds[bucket] == (bucket == 0 ? getLowestKey() : bounds[bucket - 1] + 1);
        }

        boolean overlaps(int bucket, RankRange ranks) {
            return Math.max(starts[bucket], ranks.start()) < Math.min(starts[bucket + 1], ranks.end());
        }

        /** Divides the buckets that hold any of {@code ranks} into batches of at most {@link #MAX_CALL_KEYS}. */
        List<Batch> createBatches(RankRange ranks) {
            List<Batch> batches = new ArrayList<>();
            for (int bucket = 0; bucket < bounds.length; bucket++) {
                long rank = starts[bucket];
                for (int chunk = 0; overlaps(bucket, ranks) && rank < starts[bucket + 1]; ) {
                    int firstChunk = chunk;
                    long count = 0;
                    while (chunk < ends.length && count + countKeys(chunk, bucket) <= MAX_CALL_KEYS) {
                        count += countKeys(chunk++, bucket);
                    }
                    if (!isConstant(bucket) || (rank < ranks.end() && ranks.start() < rank + count)) {
                        batches.add(new Batch(bucket, firstChunk, chunk, rank, count));
                    }
                    rank += count;
                }
            }
            return batches;
        }

        void gather(Batch batch, SortKeys target) {
            long copied = 0;
            for (int chunk = batch.firstChunk; chunk < batch.endChunk; chunk++) {
                int count = countKeys(chunk, batch.bucket);
                spare.slice(chunk * chunkKeys + ends[chunk][batch.bucket] - count, count)
                        .copyTo(target.slice(copied, count));
                copied += count;
            }
        }

        private int countKeys(int chunk, int bucket) {
            return ends[chunk][bucket] - (bucket == 0 ? 0 : ends[chunk][bucket - 1]);
        }

        private int[] distributeChunk(Worker worker, SortKeys keys, long start, int storedStart, int storedEnd) {
            SortKeys target = spare.slice(start, keys.count());
            long endsBytes = NativeMemory.alignToCacheLine((long) bounds.length * Integer.BYTES);
            long scratch = worker.reserveScratch(
                    endsBytes + SortKeys.getScratchBytes(keyBytes, sort.isArgsort(), keys.count()));
            long[] arguments = Arrays.copyOf(
                    keys.createArguments(worker, sort.isArgsort(), RankRange.all(keys.count()), target.address()),
                    DistributionSpec.BOUNDS + bounds.length);
            arguments[SortArguments.SCRATCH] = scratch + endsBytes;
            arguments[SortArguments.FIRST_INDEX] = start;
            arguments[DistributionSpec.RESULT_INDICES] = target.indices();
            arguments[DistributionSpec.BUCKET_ENDS] = scratch;
            arguments[DistributionSpec.BUCKET_COUNT] = bounds.length;
            arguments[DistributionSpec.STORED_START] = storedStart;
            arguments[DistributionSpec.STORED_END] = storedEnd;
            System.arraycopy(bounds, 0, arguments, DistributionSpec.BOUNDS, bounds.length);
            distribution.call(arguments);
            return NativeMemory.slice(scratch, (long) bounds.length * Integer.BYTES)
                    .toArray(ValueLayout.JAVA_INT);
        }
    }
}
