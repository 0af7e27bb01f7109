package dev.quadrille.compiler.fusion;

import dev.quadrille.compiler.ir.BufferAccess;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.Stage;
import dev.quadrille.compiler.trace.IrNode;
import dev.quadrille.graph.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Groups stages, given in topological order, into as few kernels as their dependencies allow. */
public final class KernelScheduler {
    /** The number of most recent kernels that a stage tries to join; the limit keeps planning time linear. */
    private static final int LOOKBACK = 8;

    private static final class Entry {
        final @Nullable KernelBuilder builder;
        final @Nullable Kernel complete;
        boolean hasDependents;

        Entry(@Nullable KernelBuilder builder, @Nullable Kernel complete) {
            this.builder = builder;
            this.complete = complete;
        }
    }

    private final List<IrNode> irNodes;
    private final List<Entry> entries = new ArrayList<>();
    private final Map<Integer, Set<Entry>> writers = new HashMap<>();

    public KernelScheduler(List<IrNode> irNodes) {
        this.irNodes = irNodes;
    }

    public void add(Kernel kernel) {
        Entry entry = new Entry(null, kernel);
        entries.add(entry);
        recordDependencies(entry, findWriters(BufferAccess.getReadSet(kernel)), BufferAccess.getWriteSet(kernel));
    }

    /**
     * Adds {@code stage} to an existing kernel or a new one.
     *
     * @param writesDisjointElements whether no earlier stage wrote any element that {@code stage} writes
     */
    public void add(Stage stage, boolean writesDisjointElements) {
        Set<Integer> dependencies = BufferAccess.getReadSet(stage);
        if (!writesDisjointElements) {
            dependencies.addAll(BufferAccess.getWriteSet(stage));
        }
        Set<Entry> producers = findWriters(dependencies);
        Entry entry = tryJoinKernel(stage, dependencies, producers);
        if (entry == null) {
            entry = new Entry(new KernelBuilder(irNodes, stage), null);
            entries.add(entry);
        }
        recordDependencies(entry, producers, BufferAccess.getWriteSet(stage));
    }

    public List<Kernel> buildKernels() {
        return Lists.map(
                entries,
                entry -> entry.builder != null ? entry.builder.build() : Objects.requireNonNull(entry.complete));
    }

    // Producers of the stage are tried first, because joining one saves a store and a load.
    private @Nullable Entry tryJoinKernel(Stage stage, Set<Integer> dependencies, Set<Entry> producers) {
        List<Entry> independentKernels = new ArrayList<>();
        boolean skippedProducer = false;
        for (int index = entries.size() - 1; index >= Math.max(0, entries.size() - LOOKBACK); index--) {
            Entry entry = entries.get(index);
            if (!producers.contains(entry)) {
                if (!skippedProducer) {
                    independentKernels.add(entry);
                }
                continue;
            }
            // A kernel without dependents can be moved after the stage's other producers.
            if (entry.builder != null
                    && !(skippedProducer && entry.hasDependents)
                    && entry.builder.tryToAdd(stage, dependencies)) {
                if (skippedProducer) {
                    entries.add(entries.remove(index));
                }
                return entry;
            }
            skippedProducer = true;
        }
        for (Entry entry : independentKernels) {
            if (entry.builder != null
                    && entry.builder.isHorizontalFusionProfitable(stage)
                    && entry.builder.tryToAdd(stage, dependencies)) {
                return entry;
            }
        }
        return null;
    }

    private Set<Entry> findWriters(Set<Integer> buffers) {
        Set<Entry> found = new LinkedHashSet<>();
        buffers.forEach(buffer -> found.addAll(writers.getOrDefault(buffer, Set.of())));
        return found;
    }

    private void recordDependencies(Entry entry, Set<Entry> producers, Set<Integer> written) {
        producers.forEach(producer -> producer.hasDependents |= producer != entry);
        written.forEach(buffer ->
                writers.computeIfAbsent(buffer, first -> new LinkedHashSet<>()).add(entry));
    }
}
