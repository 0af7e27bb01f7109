package dev.quadrille.formula;

import dev.quadrille.matrix.Matrix;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What earlier runs knew about the values that they returned to Java, whose types cannot carry it. Thread-safe. */
final class ExportedValues {
    record ArrayProperties(int rank, boolean isNumPyMode) {}

    /** {@code Matrix} has identity semantics. */
    private final Map<Matrix, ArrayProperties> arrays = Collections.synchronizedMap(new WeakHashMap<>());

    /** By variable name, so that the gradients of later runs include a number that was returned as a {@code double}. */
    private final Map<String, TrackedNumber> trackedNumbers = new ConcurrentHashMap<>();

    void recordArray(Matrix matrix, ArrayProperties properties) {
        arrays.put(matrix, properties);
    }

    @Nullable
    ArrayProperties findArray(Matrix matrix) {
        return arrays.get(matrix);
    }

    void recordVariable(String name, Object value) {
        trackedNumbers.compute(name, (_, _) -> value instanceof TrackedNumber number ? number : null);
    }

    /** Returns the tracked number that the variable {@code name} was assigned, if it still equals {@code value}. */
    Object restoreNumber(String name, Double value) {
        TrackedNumber previous = trackedNumbers.get(name);
        return previous != null && value.equals(previous.matrix().item()) ? previous : value;
    }

    /** Whether a formula in NumPy mode created {@code value}. */
    boolean isFromNumPyMode(@Nullable Object value) {
        return switch (value) {
            case Matrix matrix -> findArray(matrix) instanceof ArrayProperties properties && properties.isNumPyMode();
            case FormulaFunction function -> function.isNumPyMode;
            case ModuleMember member ->
                member.getPath().startsWith("np") || member.getPath().startsWith("scipy");
            case NumPyGenerator _, PythonCallable _ -> true;
            case List<?> items -> !items.isEmpty() && isFromNumPyMode(items.getFirst());
            case Map<?, ?> map -> map.values().stream().limit(1).anyMatch(this::isFromNumPyMode);
            case null, default -> false;
        };
    }
}
