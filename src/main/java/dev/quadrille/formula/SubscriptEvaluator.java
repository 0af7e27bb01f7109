package dev.quadrille.formula;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.linalg.Factorization;
import dev.quadrille.matrix.Range;
import dev.quadrille.sparse.SparseMatrix;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads and writes {@code x[...]} with NumPy's basic and advanced indexing, and that of lists and dictionaries. */
final class SubscriptEvaluator {
    private SubscriptEvaluator() {}

    static Object select(Object target, List<Object> selectors, boolean isNumPyMode) {
        if (target instanceof FormulaArray array) {
            BlockSubscript block = BlockSubscript.tryResolve(array, selectors);
            return block != null
                    ? block.read()
                    : ArraySelection.of(array, selectors, isNumPyMode).read();
        }
        if (target instanceof SparseMatrix sparse) {
            return selectSparse(sparse, selectors);
        }
        if (target instanceof Map<?, ?> map) {
            Object value = map.get(createKey(selectors, map));
            if (value == null) {
                throw createIndexError(
                        "the dictionary has no key " + PythonFormatter.formatValue(createKey(selectors, map)));
            }
            return value;
        }
        if (target instanceof String text && selectors.size() == 1) {
            Object selected = select(FormulaValues.toList(text), selectors, isNumPyMode);
            return selected instanceof List<?> characters
                    ? characters.stream().map(Object::toString).collect(Collectors.joining())
                    : selected;
        }
        List<?> items = target instanceof Factorization || target instanceof Range
                ? FormulaValues.toList(target)
                : requireList(target, selectors);
        if (selectors.getFirst() instanceof SliceValue slice) {
            List<Object> selected = new ArrayList<>();
            slice.toRange(items.size()).forEach(index -> selected.add(items.get(Math.toIntExact(index))));
            return items instanceof ArrayList<?> ? selected : List.copyOf(selected);
        }
        return items.get(resolveListIndex(items, selectors.getFirst()));
    }

    @SuppressWarnings("unchecked") // A formula's lists and dictionaries hold any value.
    static void assign(Object target, List<Object> selectors, Object value, boolean isNumPyMode) {
        switch (target) {
            case FormulaArray array -> {
                BlockSubscript block = BlockSubscript.tryResolve(array, selectors);
                if (block == null || !block.tryWrite(value)) {
                    ArraySelection.of(array, selectors, isNumPyMode).write(value);
                }
            }
            case Map<?, ?> map -> ((Map<Object, Object>) map).put(createKey(selectors, map), value);
            case ArrayList<?> list
            when selectors.size() == 1 && selectors.getFirst() instanceof SliceValue slice ->
                replaceSlice((List<Object>) list, slice, FormulaValues.toList(value));
            case ArrayList<?> list
            when selectors.size() == 1 ->
                ((List<Object>) list).set(resolveListIndex(list, selectors.getFirst()), value);
            default -> throw createIndexError("only an element of an array, a list or a dictionary can be assigned to");
        }
    }

    private static void replaceSlice(List<Object> list, SliceValue slice, List<Object> items) {
        List<Object> bounds = slice.listBounds();
        List<Object> indices = FormulaValues.toList(slice.toRange(list.size()));
        if (bounds.getLast().equals(1L)) {
            int start = bounds.getFirst() instanceof Long index
                    ? Math.clamp(index < 0 ? index + list.size() : index, 0, list.size())
                    : 0;
            list.subList(start, start + indices.size()).clear();
            list.addAll(start, items);
        } else if (indices.size() == items.size()) {
            for (int i = 0; i < items.size(); i++) {
                list.set(resolveListIndex(list, indices.get(i)), items.get(i));
            }
        } else {
            throw new FormulaException("cannot assign " + items.size() + " items to a slice of " + indices.size());
        }
    }

    static void delete(Object target, List<Object> selectors) {
        if (target instanceof Map<?, ?> map) {
            select(map, selectors, true);
            map.remove(createKey(selectors, map));
        } else if (target instanceof ArrayList<?> list && selectors.getFirst() instanceof SliceValue) {
            assign(list, selectors, List.of(), true);
        } else if (target instanceof ArrayList<?> list) {
            list.remove(resolveListIndex(list, selectors.getFirst()));
        } else {
            throw new FormulaException("del takes an item of a list or a dictionary; write x = np.delete(x, index)");
        }
    }

    private static Object createKey(List<Object> selectors, Map<?, ?> map) {
        return PythonCollections.createKey(selectors.size() == 1 ? selectors.getFirst() : selectors, map.keySet());
    }

    private static Object selectSparse(SparseMatrix sparse, List<Object> selectors) {
        List<Object> parts = selectors.stream()
                .map(selector -> selector instanceof SliceValue
                        ? selector
                        : (Object) FormulaValues.toLong(selector, "an index of a sparse matrix"))
                .toList();
        if (parts.size() == 2 && parts.getFirst() instanceof Long row && parts.getLast() instanceof Long column) {
            return sparse.get(row, column);
        }
        return sparse.slice(parts.stream().map(Object::toString).collect(Collectors.joining(", ")));
    }

    private static List<?> requireList(Object target, List<Object> selectors) {
        if (target instanceof List<?> list && selectors.size() == 1) {
            return list;
        }
        throw createIndexError("index a matrix as x[rows] or x[rows, columns], and a list with one integer");
    }

    static int resolveListIndex(List<?> list, Object selector) {
        long index = FormulaValues.toLong(selector, "the index of a list");
        if (index < -list.size() || index >= list.size()) {
            throw createIndexError("index " + index + " is out of range for a list of length " + list.size());
        }
        return Math.floorMod(index, list.size());
    }

    static FormulaException createIndexError(String detail) {
        return new FormulaException(ErrorCode.BAD_INDEX, detail);
    }
}
