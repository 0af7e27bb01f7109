package dev.quadrille.shell;

import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A variable's value, and its type as Java source text. */
record TypedValue(String typeName, @Nullable Object value) {
    private static final String OBJECT = Object.class.getName();

    /** Infers the type: a primitive for a boxed number, and a {@code List} or {@code Map} of the items' common type. */
    static TypedValue of(Object value) {
        Class<?> unboxed = MethodType.methodType(value.getClass()).unwrap().returnType();
        return new TypedValue(unboxed.isPrimitive() ? unboxed.getName() : inferReferenceType(value), value);
    }

    private static String inferReferenceType(Object value) {
        return switch (value) {
            case List<?> items -> "java.util.List<" + inferCommonType(items) + ">";
            case Set<?> items -> "java.util.Set<" + inferCommonType(items) + ">";
            case Map<?, ?> map ->
                "java.util.Map<" + inferCommonType(map.keySet()) + ", " + inferCommonType(map.values()) + ">";
            default -> {
                Class<?> type = value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
                yield Modifier.isPublic(type.getModifiers()) ? type.getCanonicalName() : OBJECT;
            }
        };
    }

    private static String inferCommonType(Collection<?> items) {
        List<String> types = items.stream()
                .map(TypedValue::inferReferenceType)
                .distinct()
                .limit(2)
                .toList();
        return types.size() == 1 ? types.getFirst() : OBJECT;
    }
}
