package dev.quadrille.shell;

import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** The latest definition of each top-level method, so that an existing lambda does not call a stale one. */
final class MethodTable {
    /** The class loader distinguishes evaluators. */
    private record MethodKey(ClassLoader loader, String name, MethodType type) {}

    private static final Map<MethodKey, MutableCallSite> CALL_SITES = new ConcurrentHashMap<>();

    private MethodTable() {}

    /** Makes the methods of {@code wrapper} the targets of all existing and future call sites. */
    static void defineMethods(Class<?> wrapper) throws IllegalAccessException {
        for (Method method : wrapper.getDeclaredMethods()) {
            if (!method.isSynthetic() && !WrapperClasses.isEntryPoint(method.getName())) {
                method.setAccessible(true);
                MethodHandle target = MethodHandles.lookup().unreflect(method).asFixedArity();
                var key = new MethodKey(wrapper.getClassLoader(), method.getName(), target.type());
                CALL_SITES
                        .computeIfAbsent(key, _ -> new MutableCallSite(target))
                        .setTarget(target);
            }
        }
    }

    static CallSite getCallSite(Class<?> caller, String name, MethodType type) {
        return Objects.requireNonNull(CALL_SITES.get(new MethodKey(caller.getClassLoader(), name, type)), name);
    }
}
