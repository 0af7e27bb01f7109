package dev.quadrille.classpath;

import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Extends the running JVM. That needs {@code jdk.internal.module}, which the launcher's manifest exports. */
public final class RuntimeClassPath {
    private static final List<Path> APPENDED_JARS = new CopyOnWriteArrayList<>();

    private RuntimeClassPath() {}

    /** Whether this JVM lets {@link #openPackages} and {@link #appendJars} work. */
    public static boolean isExtensible() {
        return Object.class.getModule().isExported("jdk.internal.module", RuntimeClassPath.class.getModule())
                && RuntimeClassPath.class.getClassLoader() == ClassLoader.getSystemClassLoader();
    }

    /** Has the effect of {@code --add-opens moduleName/packageName=ALL-UNNAMED} for each package. */
    public static void openPackages(String moduleName, String... packageNames) throws ReflectiveOperationException {
        Method addOpens = Class.forName("jdk.internal.module.Modules")
                .getMethod("addOpensToAllUnnamed", Module.class, String.class);
        for (String packageName : packageNames) {
            addOpens.invoke(null, ModuleLayer.boot().findModule(moduleName).orElseThrow(), packageName);
        }
    }

    /** Appends {@code jars} to the system class path, as a Java agent can. */
    public static void appendJars(List<Path> jars) throws ReflectiveOperationException {
        openPackages("java.base", "jdk.internal.loader");
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        Method append = loader.getClass().getDeclaredMethod("appendToClassPathForInstrumentation", String.class);
        append.setAccessible(true);
        for (Path jar : jars) {
            append.invoke(loader, jar.toString());
        }
        APPENDED_JARS.addAll(jars);
    }

    /** The jars that {@link #appendJars} has added, in order. A shell adds them to its compiler's class path. */
    public static List<Path> listAppendedJars() {
        return List.copyOf(APPENDED_JARS);
    }
}
