package dev.quadrille.matrix.state;

import static dev.quadrille.matrix.MatrixInternals.getMutableState;
import static dev.quadrille.matrix.MatrixInternals.getPlanes;

import dev.quadrille.graph.MemoryScope;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Session;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the matrices in the return value of a user's lambda: a matrix, or collections, maps, arrays and records of
 * them.
 */
public final class ReturnedMatrices {
    private ReturnedMatrices() {}

    /** Evaluates the matrices in {@code value} in one plan, and waits for them. */
    public static <T extends @Nullable Object> T evaluateAll(T value) {
        MatrixEvaluation.eval(findMatrices(value));
        return value;
    }

    /** Runs {@code body}, then releases the matrices that it created on this thread, except those that it returns. */
    public static <T extends @Nullable Object> T runInScope(Supplier<T> body) {
        MemoryScope scope = MemoryScope.begin();
        try {
            // Timed code must finish its lazy work before the scope releases the operands.
            T result = LazyResultTracker.isTracking()
                    ? LazyResultTracker.runToCompletion(body::get)
                    : evaluateAll(body.get());
            findMatrices(result).forEach(matrix -> getMutableState(matrix).moveToParentScope(scope));
            return result;
        } finally {
            scope.end();
            Session.current().hostAccess().release(scope);
        }
    }

    static List<Matrix> findMatrices(@Nullable Object value) {
        List<Matrix> found = new ArrayList<>();
        collect(value, found);
        return found;
    }

    private static void collect(@Nullable Object value, List<Matrix> found) {
        switch (value) {
            case Matrix matrix -> found.addAll(getPlanes(matrix));
            case MatrixContainer container -> found.addAll(container.listMatrices());
            case Collection<?> items -> items.forEach(item -> collect(item, found));
            case Map<?, ?> map -> collect(map.values(), found);
            case Object[] items -> collect(Arrays.asList(items), found);
            case Record recordValue -> {
                for (RecordComponent component : recordValue.getClass().getRecordComponents()) {
                    collect(readComponent(component.getAccessor(), recordValue), found);
                }
            }
            case null, default -> {}
        }
    }

    private static @Nullable Object readComponent(Method accessor, Record recordValue) {
        try {
            return accessor.trySetAccessible() ? accessor.invoke(recordValue) : null;
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException("cannot read " + accessor, failure);
        }
    }
}
