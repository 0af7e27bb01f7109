package dev.quadrille.matrix.names;

import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An immutable list of row or column names with constant-time lookup by name. */
public final class NameList extends AbstractList<String> implements RandomAccess {
    private final List<String> names;
    private final boolean rearranged;

    /** Built by the first lookup. Threads that race build equal maps. */
    private volatile @Nullable Map<String, List<Integer>> indices;

    private NameList(List<String> names, boolean rearranged) {
        this.rearranged = rearranged;
        this.names = List.copyOf(names);
    }

    /** Returns {@code names} itself if it is a {@code NameList}, so that derived matrices share one index. */
    static NameList of(List<String> names) {
        return names instanceof NameList indexed ? indexed : new NameList(names, false);
    }

    /** The names of an axis that was rolled or reversed, whose elements are meant to be paired by index. */
    static NameList markRearranged(List<String> names) {
        return new NameList(names, true);
    }

    static boolean isRearranged(List<String> names) {
        return names instanceof NameList list && list.rearranged;
    }

    /** The indices at which {@code name} occurs, in ascending order. */
    List<Integer> findIndices(String name) {
        Map<String, List<Integer>> byName = indices;
        if (byName == null) {
            byName = IntStream.range(0, names.size()).boxed().collect(Collectors.groupingBy(names::get));
            indices = byName;
        }
        return byName.getOrDefault(name, List.of());
    }

    @Override
    public String get(int index) {
        return names.get(index);
    }

    @Override
    public int size() {
        return names.size();
    }
}
