package dev.quadrille.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Stream operations for the short lists of the planner. Setting up a stream costs several times more than these loops,
 * and much more before the JIT has compiled it.
 */
public final class Lists {
    private Lists() {}

    /** The result is unmodifiable. */
    @SuppressWarnings("unchecked")
    public static <T, R> List<R> map(List<T> list, Function<? super T, ? extends R> mapper) {
        Object[] mapped = new Object[list.size()];
        for (int index = 0; index < mapped.length; index++) {
            mapped[index] = mapper.apply(list.get(index));
        }
        return (List<R>) List.of(mapped);
    }

    public static <T> List<T> filter(List<T> list, Predicate<? super T> predicate) {
        List<T> accepted = new ArrayList<>(list.size());
        for (int index = 0; index < list.size(); index++) {
            if (predicate.test(list.get(index))) {
                accepted.add(list.get(index));
            }
        }
        return List.copyOf(accepted);
    }

    public static <T> boolean anyMatch(List<T> list, Predicate<? super T> predicate) {
        return contains(list, predicate, true);
    }

    public static <T> boolean allMatch(List<T> list, Predicate<? super T> predicate) {
        return !contains(list, predicate, false);
    }

    private static <T> boolean contains(List<T> list, Predicate<? super T> predicate, boolean outcome) {
        for (int index = 0; index < list.size(); index++) {
            if (predicate.test(list.get(index)) == outcome) {
                return true;
            }
        }
        return false;
    }
}
