package dev.quadrille.formula;

import java.util.AbstractList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A library function's result whose items are also read-only attributes, as of {@code np.linalg.eigh}. */
final class NamedTuple extends AbstractList<Object> {
    private final List<String> names;
    private final List<?> items;

    /** {@code names} are separated by spaces. */
    NamedTuple(String names, List<?> items) {
        this.names = List.of(names.split(" "));
        this.items = items;
    }

    Object getAttribute(String name) {
        int index = names.indexOf(name);
        if (index < 0) {
            throw new FormulaException("the tuple has no attribute " + name + "; "
                    + (names.contains("") ? "convert it with np.array" : "there are " + String.join(", ", names)));
        }
        return items.get(index);
    }

    NamedTuple mapItems(UnaryOperator<Object> function) {
        return new NamedTuple(
                String.join(" ", names), items.stream().map(function).toList());
    }

    @Override
    public Object get(int index) {
        return items.get(index);
    }

    @Override
    public int size() {
        return items.size();
    }
}
