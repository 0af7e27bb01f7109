package dev.quadrille.shell;

import dev.quadrille.classpath.RuntimeClassPath;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reflective access to the classes of JShell, its tool and javac, where they have no extension points. */
final class JdkInternals {
    private static final String TOOL_PACKAGE = "jdk.internal.jshell.tool";
    private static final String READER_PACKAGE = "jdk.internal.org.jline.reader";

    private static final Map<List<Object>, List<Method>> METHODS_BY_CLASS_AND_NAME = new ConcurrentHashMap<>();

    static {
        if (isAccessible()) {
            openPackages("jdk.jshell", "jdk.jshell", TOOL_PACKAGE);
            openPackages(
                    "jdk.compiler", "com.sun.tools.javac.api", "com.sun.tools.javac.tree", "com.sun.tools.javac.util");
            openPackages("jdk.internal.le", READER_PACKAGE, READER_PACKAGE + ".impl");
        }
    }

    private JdkInternals() {}

    /** Whether the JVM was started from Quadrille's jar, whose manifest exports {@code jdk.internal.module}. */
    static boolean isAccessible() {
        return Object.class.getModule().isExported("jdk.internal.module", JdkInternals.class.getModule());
    }

    private static void openPackages(String moduleName, String... packageNames) {
        try {
            RuntimeClassPath.openPackages(moduleName, packageNames);
        } catch (ReflectiveOperationException failure) {
            throw convertFailure(failure);
        }
    }

    static Object readField(Object owner, String name) {
        try {
            return findField(owner, name).get(owner);
        } catch (ReflectiveOperationException failure) {
            throw convertFailure(failure);
        }
    }

    static void writeField(Object owner, String name, Object value) {
        try {
            findField(owner, name).set(owner, value);
        } catch (ReflectiveOperationException failure) {
            throw convertFailure(failure);
        }
    }

    /** {@code map} is a {@code Map} whose key and value types are not accessible. */
    @SuppressWarnings("unchecked")
    static void putEntry(Object map, Object key, Object value) {
        ((Map<Object, Object>) map).put(key, value);
    }

    private static Field findField(Object owner, String name) throws NoSuchFieldException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    /** Calls a method of {@code receiver} or its superclasses; a static one if {@code receiver} is a class. */
    static Object invokeMethod(Object receiver, String name, Object... arguments) {
        try {
            for (Method method : findMethods(receiver instanceof Class<?> type ? type : receiver.getClass(), name)) {
                if (accepts(method, arguments)) {
                    method.setAccessible(true);
                    return method.invoke(receiver, arguments);
                }
            }
            throw new NoSuchMethodException(name);
        } catch (ReflectiveOperationException failure) {
            throw convertFailure(failure);
        }
    }

    private static List<Method> findMethods(Class<?> owner, String name) {
        return METHODS_BY_CLASS_AND_NAME.computeIfAbsent(
                List.of(owner, name),
                _ -> Stream.<Class<?>>iterate(owner, Objects::nonNull, Class::getSuperclass)
                        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                        .filter(method -> method.getName().equals(name))
                        .toList());
    }

    /** {@code className} is qualified, or relative to the tool's package. */
    static Object createInstance(String className, @Nullable Object... arguments) {
        try {
            Constructor<?> constructor = Stream.of(findToolClass(className).getDeclaredConstructors())
                    .filter(each -> accepts(each, arguments))
                    .findFirst()
                    .orElseThrow(() -> new NoSuchMethodException(className + ".<init>"));
            constructor.setAccessible(true);
            return constructor.newInstance(arguments);
        } catch (ReflectiveOperationException failure) {
            throw convertFailure(failure);
        }
    }

    private static boolean accepts(Executable executable, @Nullable Object[] arguments) {
        Class<?>[] types = executable.getParameterTypes();
        return types.length == arguments.length
                && IntStream.range(0, types.length)
                        .allMatch(i -> arguments[i] == null
                                || MethodType.methodType(types[i])
                                        .wrap()
                                        .returnType()
                                        .isInstance(arguments[i]));
    }

    static Class<?> findToolClass(String className) {
        return findClass(className.contains(".") ? className : TOOL_PACKAGE + "." + className);
    }

    /** Returns an implementation of the line reader's interface {@code interfaceName}. */
    static Object createReaderProxy(String interfaceName, InvocationHandler handler) {
        return java.lang.reflect.Proxy.newProxyInstance(
                JdkInternals.class.getClassLoader(),
                new Class<?>[] {findClass(READER_PACKAGE + "." + interfaceName)},
                handler);
    }

    private static Class<?> findClass(String name) {
        try {
            return Class.forName(name);
        } catch (ClassNotFoundException failure) {
            throw convertFailure(failure);
        }
    }

    /** An unchecked exception of the called code is returned itself; a checked one is the cause of the result. */
    private static RuntimeException convertFailure(ReflectiveOperationException failure) {
        return failure.getCause() instanceof RuntimeException thrown
                ? thrown
                : new IllegalStateException(
                        "cannot call the jshell tool of Java " + Runtime.version(),
                        Objects.requireNonNullElse(failure.getCause(), failure));
    }
}
