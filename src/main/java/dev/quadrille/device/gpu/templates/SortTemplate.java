package dev.quadrille.device.gpu.templates;

import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.device.gpu.emitter.BufferRef;
import dev.quadrille.device.gpu.emitter.CommandList;
import dev.quadrille.device.gpu.emitter.KernelSourceBuilder;
import dev.quadrille.graph.DType;
import org.jspecify.annotations.Nullable;

/**
 * The kernels for a stable sort of each row. Short rows use rank sort. Long rows use merge sort: a work-group sorts a
 * tile in shared memory, and in each later round produces one tile of the merge of two sorted runs.
 */
final class SortTemplate {
    /** Sorted keys and, if requested, their original {@code I64} positions. */
    record SortBuffers(BufferRef keys, @Nullable BufferRef positions) {}

    private static final int MAX_RANK_SORT_COLS = 128;

    /** The keys that one thread merges. The count is odd to avoid bank conflicts. */
    private static final int KEYS_PER_THREAD = 7;

    private static final String RANK_SORT = """
            const Index at = task %% cols, rowStart = task - at;
            const Key key = %1$s[task];
            Index to = 0;
            for (Index other = 0; other < cols; other++) {
              to += %1$s[rowStart + other] < key || (%1$s[rowStart + other] == key && other < at);
            }
            %2$s[rowStart + to] = key;
            %3$s
            """;

    // Merge path search: the position in the left run when the merge of [start, middle) and [middle, stop) reaches
    // goal.
    private static final String MERGE_PATH = """
            FUNCTION Index %s(%s const Key* keys, Index start, Index middle, Index stop, Index goal) {
              Index left = max(start, goal - (stop - middle)), high = min(goal, middle);
              while (left < high) {
                const Index probe = left + (high - left) / 2;
                if (keys[probe] <= keys[middle + (goal - probe) - 1]) left = probe + 1;
                else high = probe;
              }
              return left;
            }
            """;

    private static final String MERGE = """
            SHARED Key keys[TILE];
            SHARED u16 slots[TILE];
            SHARED Index bounds[2];
            const Index rowStart = GROUP_X / tiles * cols, begin = GROUP_X %% tiles * TILE;
            const int count = min((Index)TILE, cols - begin), firstSlot = min(THREAD * KEYS_PER_THREAD, count);
            const Index start = runLength ? begin - begin %% (2 * runLength) : begin;
            const Index middle = runLength ? min(start + runLength, cols) : begin + count;
            const Index stop = middle + min(runLength, cols - middle);
            if (THREAD < 2) bounds[THREAD] = split(%1$s + rowStart, start, middle, stop, begin + THREAD * count);
            BARRIER;
            const Index leftFrom = bounds[0], rightFrom = middle + (begin - leftFrom);
            const int leftCount = bounds[1] - leftFrom;
            #define ORIGIN(slot) (slot < leftCount ? leftFrom + slot : rightFrom + (slot - leftCount))
            for (int slot = THREAD; slot < count; slot += GROUP) {
              keys[slot] = %1$s[rowStart + ORIGIN(slot)];
              slots[slot] = slot;
            }
            BARRIER;
            for (int next = firstSlot + 1; !runLength && next < min(firstSlot + KEYS_PER_THREAD, count); next++) {
              const Key key = keys[next];
              int to = next;
              for (; to > firstSlot && key < keys[to - 1]; to--) {
                keys[to] = keys[to - 1];
                slots[to] = slots[to - 1];
              }
              keys[to] = key;
              slots[to] = next;
            }
            for (int run = runLength ? TILE / 2 : KEYS_PER_THREAD; run < TILE; run *= 2) {
              BARRIER;
              const int first = firstSlot - firstSlot %% (2 * run), last = min(first + 2 * run, count);
              const int between = runLength ? leftCount : min(first + run, count);
              int left = splitShared(keys, first, between, last, firstSlot), right = between + (firstSlot - left);
              Key merged[KEYS_PER_THREAD];
              u16 mergedSlots[KEYS_PER_THREAD];
              UNROLL for (int v = 0; v < KEYS_PER_THREAD; v++) {
                if (firstSlot + v < count) {
                  const int slot = right >= last || (left < between && keys[left] <= keys[right]) ? left++ : right++;
                  merged[v] = keys[slot];
                  mergedSlots[v] = slots[slot];
                }
              }
              BARRIER;
              UNROLL for (int v = 0; v < KEYS_PER_THREAD; v++) {
                if (firstSlot + v < count) {
                  keys[firstSlot + v] = merged[v];
                  slots[firstSlot + v] = mergedSlots[v];
                }
              }
            }
            BARRIER;
            for (int slot = THREAD; slot < count; slot += GROUP) {
              const Index to = begin + slot, at = ORIGIN(slots[slot]);
              %2$s[rowStart + to] = keys[slot];
              %3$s
            }
            """;

    private SortTemplate() {}

    static void add(CommandList commands, Kernel.Sort sort) {
        BufferRef result = new BufferRef.PlanBuffer(sort.result());
        long keyBytes = sort.rows() * sort.cols() * sort.type().bytes();
        add(
                commands,
                sort,
                sort.isArgsort()
                        ? new SortBuffers(commands.addScratch(keyBytes), result)
                        : new SortBuffers(result, null));
    }

    /** Sorts into {@code result} instead of the kernel's result buffer. */
    static void add(CommandList commands, Kernel.Sort sort, SortBuffers result) {
        BufferRef keys = new BufferRef.PlanBuffer(sort.source());
        long elementCount = sort.rows() * sort.cols();
        if (sort.cols() <= MAX_RANK_SORT_COLS) {
            KernelSourceBuilder source = newSource(commands, sort);
            String position = result.positions() == null
                    ? ""
                    : source.bindOutput(DType.I64, result.positions()) + "[rowStart + to] = at;";
            commands.add(source.buildTaskLaunch(
                    elementCount,
                    RANK_SORT.formatted(
                            source.bindInput(sort.type(), keys),
                            source.bindOutput(sort.type(), result.keys()),
                            position)));
            return;
        }
        int tile = KEYS_PER_THREAD * commands.hardware().groupSize();
        int merges = Long.SIZE - Long.numberOfLeadingZeros((sort.cols() - 1) / tile);
        SortBuffers temporary = new SortBuffers(
                commands.addScratch(elementCount * sort.type().bytes()),
                result.positions() == null ? null : commands.addScratch(merges == 0 ? 1 : elementCount * Long.BYTES));
        SortBuffers to = merges % 2 == 0 ? result : temporary;
        SortBuffers other = merges % 2 == 0 ? temporary : result;
        addRound(commands, sort, 0, new SortBuffers(keys, other.positions()), to);
        for (long runLength = tile; runLength < sort.cols(); runLength *= 2) {
            SortBuffers from = to;
            to = other;
            other = from;
            addRound(commands, sort, runLength, from, to);
        }
    }

    /** Merges sorted runs of {@code runLength} keys, or sorts tiles if {@code runLength} is 0. */
    private static void addRound(
            CommandList commands, Kernel.Sort sort, long runLength, SortBuffers from, SortBuffers to) {
        KernelSourceBuilder source = newSource(commands, sort);
        int tile = KEYS_PER_THREAD * source.hardware().groupSize();
        long tiles = Math.ceilDiv(sort.cols(), tile);
        source.defineConstant("KEYS_PER_THREAD", KEYS_PER_THREAD);
        source.defineConstant("TILE", tile);
        source.define(MERGE_PATH.formatted("split", "GLOBAL"));
        source.define(MERGE_PATH.formatted("splitShared", "IN_SHARED"));
        source.declareIndex("tiles", tiles);
        source.declareIndex("runLength", runLength);
        String position = from.positions() == null || to.positions() == null
                ? ""
                : "%s[rowStart + to] = runLength ? %s[rowStart + at] : at;"
                        .formatted(
                                source.bindOutput(DType.I64, to.positions()),
                                source.bindInput(DType.I64, from.positions()));
        String body = MERGE.formatted(
                source.bindInput(sort.type(), from.keys()), source.bindOutput(sort.type(), to.keys()), position);
        commands.add(source.buildLaunch(sort.rows() * tiles, 1, body));
    }

    private static KernelSourceBuilder newSource(CommandList commands, Kernel.Sort sort) {
        KernelSourceBuilder source = commands.newSource();
        source.define("typedef " + source.getTypeName(sort.type()) + " Key;");
        source.declareIndex("cols", sort.cols());
        source.requireIndexRange(sort.rows() * sort.cols());
        return source;
    }
}
